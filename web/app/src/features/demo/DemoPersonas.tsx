import { browserSessionPersistence, setPersistence, signInWithEmailAndPassword } from "firebase/auth";
import { useEffect, useEffectEvent } from "react";
import { useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { auth } from "@/services/backend/clients";
import { Avatar } from "@/ui/Avatar";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Section } from "@/ui/Page";
import "./demo.css";
import { markDemoWindow, type Persona, getRequestedPersona } from "./demoWindow";
import { useMessages } from "./messages";

export function DemoPersonas() {
  const messages = useMessages();
  const language = useLanguage();
  const signInAction = useAction(async (persona: Persona) => {
    const { getCredentials, seedDemoData } = await import("./seed");
    await seedDemoData(language);
    markDemoWindow();
    await setPersistence(auth, browserSessionPersistence);
    await signInWithEmailAndPassword(auth, ...getCredentials(persona, language));
  });
  const signInIfRequested = useEffectEvent(() => {
    const persona = getRequestedPersona();
    if (!persona) return;
    markDemoWindow();
    history.replaceState(null, "", location.pathname);
    signInAction.run(persona);
  });
  useEffect(() => signInIfRequested(), []);

  return (
    <Section title={messages.personasTitle}>
      <p className="muted" role="status">
        {signInAction.busy ? messages.preparing : messages.intro}
      </p>
      <div className="field-grid personas">
        {(["dad", "mom"] as const).map((persona) => (
          <Button key={persona} busy={signInAction.busy} onClick={() => signInAction.run(persona)}>
            <Avatar name={messages.names[persona]} />
            {messages.names[persona]}
          </Button>
        ))}
      </div>
      <ErrorBanner error={signInAction.error} />
    </Section>
  );
}
