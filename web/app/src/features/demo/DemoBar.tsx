import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { useAccount } from "@/services/backend/account";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { isPersonaEmail, type Persona } from "./demoWindow";
import { useMessages } from "./messages";
import { listenForRaces, type RaceResult, startRace } from "./race";

/** Opens the other persona's window, and starts a race between the two. */
export function DemoBar() {
  const { email } = useAccount();
  const [path] = useLocation();
  return isPersonaEmail(email) ? (
    <DemoControls key={path} otherPersona={email.startsWith("dad") ? "mom" : "dad"} />
  ) : null;
}

function DemoControls({ otherPersona }: { otherPersona: Persona }) {
  const messages = useMessages();
  const [result, setResult] = useState<RaceResult>();
  useEffect(() => listenForRaces(), []);
  // With `noopener`, the new window does not inherit this window's session storage, which holds the sign-in.
  const openOtherPersona = () =>
    open(`${location.pathname}?demo=${otherPersona}`, "_blank", "noopener,popup,width=440,height=820");

  return (
    <aside className="demo-bar stack compact" aria-label={messages.barTitle}>
      <b>{messages.barTitle}</b>
      <p className="muted">{messages.instructions}</p>
      <div className="row">
        <Button onClick={openOtherPersona}>{messages.openOtherPersona(messages.names[otherPersona])}</Button>
        <Button onClick={() => void startRace().then(setResult)}>{messages.clickInBothWindows}</Button>
      </div>
      {result && result !== "clicked" && <Banner tone="info" title={messages[result]} />}
    </aside>
  );
}
