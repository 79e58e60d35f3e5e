/** Creates the demo accounts and their sample data through the public operations. */
import { Connection } from "@dibs/client";
import { deleteApp, initializeApp } from "firebase/app";
import {
  connectAuthEmulator,
  createUserWithEmailAndPassword,
  initializeAuth,
  signInWithEmailAndPassword,
  updateProfile,
} from "firebase/auth";
import type { Language } from "@/lib/i18n/language";
import { app, auth } from "@/services/backend/clients";
import { getDeviceTimeZone } from "@/ui/TimeZoneSelect";
import type { Persona } from "./demoWindow";
import type { BaseContext, GroupIds } from "./samples/context";
import { seedDocuments } from "./samples/documents";
import { GROUP_SAMPLES, repairGroup, seedGroups } from "./samples/groups";
import { seedTasks } from "./samples/tasks";

export const getCredentials = (persona: Persona, language: Language) =>
  [`${persona}.${language}@demo.example`, "demo-password"] as const;

async function connectAsPersona(persona: Persona, language: Language) {
  const personaAuth = initializeAuth(initializeApp(app.options, crypto.randomUUID()));
  connectAuthEmulator(personaAuth, `http://${location.hostname}:${auth.emulatorConfig?.port}`, {
    disableWarnings: true,
  });
  const login = getCredentials(persona, language);
  const { user } = await signInWithEmailAndPassword(personaAuth, ...login).catch(() =>
    createUserWithEmailAndPassword(personaAuth, ...login),
  );
  return { user, app: personaAuth.app, connection: new Connection({ auth: personaAuth }) };
}

/** Creates whatever is missing: the accounts, their groups, or a persona's membership of one. */
export async function seedDemoData(language: Language): Promise<void> {
  await navigator.locks.request("dibs-demo-seed", async () => {
    const [dad, mom] = await Promise.all([
      connectAsPersona("dad", language),
      connectAsPersona("mom", language),
    ]);
    const baseContext = { dad: dad.connection, mom: mom.connection, language, timeZone: getDeviceTimeZone() };
    // Both profiles record the seeded groups in `photoURL`, so that the record survives either's deletion.
    const [family, team] = (dad.user.photoURL ?? mom.user.photoURL)?.split(":").slice(1) ?? [];
    const groupIds = await seedMissingGroups(baseContext, { family, team });
    const photoURL = `demo:${groupIds.family}:${groupIds.team}`;
    const { names } = GROUP_SAMPLES[language];
    await Promise.all([
      updateProfile(dad.user, { displayName: names.dad, photoURL }),
      updateProfile(mom.user, { displayName: names.mom, photoURL }),
    ]);
    await Promise.all([deleteApp(dad.app), deleteApp(mom.app)]);
  });
}

async function seedMissingGroups(context: BaseContext, seededIds: Partial<GroupIds>): Promise<GroupIds> {
  const [family, team] = await Promise.all([
    repairGroup(context, "family", seededIds.family),
    repairGroup(context, "team", seededIds.team),
  ]);
  if (family && team) return { family, team };
  // A fixed ID lets an interrupted first run resume. Later, it could replay a group that both personas left.
  const requestSuffix = seededIds.family ? `-${crypto.randomUUID()}` : "";
  const groupIds = await seedGroups(context, requestSuffix);
  await Promise.all([seedDocuments({ ...context, groupIds }), seedTasks({ ...context, groupIds })]);
  // The samples fill both groups, so the copy of a group that still exists is deleted again.
  if (family) await context.dad.call("deleteGroup", { groupId: groupIds.family });
  if (team) await context.dad.call("deleteGroup", { groupId: groupIds.team });
  return { family: family ?? groupIds.family, team: team ?? groupIds.team };
}
