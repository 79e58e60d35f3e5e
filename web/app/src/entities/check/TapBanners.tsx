import type { QueuedTap } from "@dibs/client";
import { useGroup } from "@/entities/group/context";
import { tapQueue } from "@/services/backend/clients";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { describeWaitingTap, useCheckMessages } from "./messages";

/** A banner for each unanswered tap or undo in `taps`. `TapMessages` displays the results. */
export function TapBanners({ taps, now }: { taps: readonly QueuedTap[]; now: number }) {
  const messages = useCheckMessages();
  const { format } = useGroup();
  return taps
    .filter(({ status }) => status === "waiting")
    .map((tap) => (
      <div className="pending-banner" key={tap.tapId}>
        <Banner
          tone="neutral"
          title={`${tap.label ?? ""} · ${format.timeOrDateTime(tap.at, now)}`}
          actions={
            tap.action !== "undoCheck" && (
              <Button onClick={() => void tapQueue.undo(tap)}>{messages.undo}</Button>
            )
          }
        >
          {describeWaitingTap(messages, tap)}
        </Banner>
      </div>
    ));
}
