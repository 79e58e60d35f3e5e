/** Clicks the `data-race` button in this window and in another one simultaneously. */
export type RaceResult = "clicked" | "noTargetHere" | "noOtherWindow";

const CHANNEL_NAME = "dibs-demo-race";
const RESPONSE_TIMEOUT_MS = 2_000;

// One object for both directions, because a channel does not receive its own messages.
let channel: BroadcastChannel | undefined;

const findTarget = () => document.querySelector<HTMLElement>('[data-race]:not([aria-disabled="true"])');

/** Responds to other windows until the returned function is called. */
export function listenForRaces(): () => void {
  const openedChannel = (channel = new BroadcastChannel(CHANNEL_NAME));
  openedChannel.onmessage = ({ data }) => {
    if (data === "click") findTarget()?.click();
    else if (data === "probe" && findTarget()) openedChannel.postMessage("ready");
  };
  return () => openedChannel.close();
}

export async function startRace(): Promise<RaceResult> {
  if (!findTarget()) return "noTargetHere";
  const isOtherWindowReady = await new Promise<boolean>((resolve) => {
    const signal = AbortSignal.timeout(RESPONSE_TIMEOUT_MS);
    signal.addEventListener("abort", () => resolve(false));
    channel?.addEventListener("message", ({ data }) => data === "ready" && resolve(true), { signal });
    channel?.postMessage("probe");
  });
  if (!isOtherWindowReady) return "noOtherWindow";
  channel?.postMessage("click");
  findTarget()?.click();
  return "clicked";
}
