import type { Connection, DibsError } from "@dibs/client";
import type { BaseContext, GroupIds } from "./context";

export const GROUP_SAMPLES = {
  en: {
    family: "Our home",
    names: { dad: "Dad", mom: "Mom" },
    team: "Launch team",
    teamNames: { dad: "Alex", mom: "Sam" },
  },
  ko: {
    family: "우리 집",
    names: { dad: "아빠", mom: "엄마" },
    team: "출시 준비팀",
    teamNames: { dad: "김철수", mom: "이영희" },
  },
};

function getSample({ language }: BaseContext, kind: keyof GroupIds) {
  const samples = GROUP_SAMPLES[language];
  return { name: samples[kind], memberNames: kind === "family" ? samples.names : samples.teamNames };
}

async function addMember(inviter: Connection, guest: Connection, groupId: string, memberName: string) {
  const { code } = await inviter.call("createInvite", { groupId });
  await guest.call("joinGroup", { code, memberName });
}

export async function seedGroups(context: BaseContext, requestSuffix: string): Promise<GroupIds> {
  const { dad, mom, timeZone } = context;
  async function createGroup(kind: keyof GroupIds): Promise<string> {
    const { name, memberNames } = getSample(context, kind);
    const requestId = kind + requestSuffix;
    const { groupId } = await dad.call("createGroup", {
      requestId,
      name,
      timeZone,
      memberName: memberNames.dad,
    });
    await addMember(dad, mom, groupId, memberNames.mom);
    return groupId;
  }
  // Sequential, because the app opens the oldest group by default.
  return { family: await createGroup("family"), team: await createGroup("team") };
}

/** Adds back a persona who is no longer a member. Returns `groupId`, or undefined if neither is a member. */
export async function repairGroup(
  context: BaseContext,
  kind: keyof GroupIds,
  groupId: string | undefined,
): Promise<string | undefined> {
  if (!groupId) return;
  const { dad, mom } = context;
  const isMember = (persona: Connection) =>
    persona.call("getAgenda", { groupId, taskIds: [] }).then(
      () => true,
      (error: DibsError) => {
        if (error.reason !== "forbidden") throw error;
        return false;
      },
    );
  const [isDadMember, isMomMember] = await Promise.all([isMember(dad), isMember(mom)]);
  const { memberNames } = getSample(context, kind);
  if (!isDadMember && !isMomMember) return;
  if (!isMomMember) await addMember(dad, mom, groupId, memberNames.mom);
  if (!isDadMember) await addMember(mom, dad, groupId, memberNames.dad);
  return groupId;
}
