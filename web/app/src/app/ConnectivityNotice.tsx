import { CloudOff, RefreshCw } from "lucide-react";
import { useGroup } from "@/entities/group/context";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { useNow } from "@/services/backend/useNow";
import { getLastUpdateTime } from "@/services/firestore/subscriptions";
import { useMessages } from "./messages";

/** Warns that the screen may be out of date, unless the server has responded to the latest probe. */
export function ConnectivityNotice() {
  const { status } = useConnectivity();
  return (
    <div role="status" className="connectivity-region">
      {status !== "connected" && <NoticeContent status={status} />}
    </div>
  );
}

function NoticeContent({ status }: { status: "connecting" | "disconnected" }) {
  const messages = useMessages();
  const { format } = useGroup();
  // Each render also reads `getLastUpdateTime`, which changes when the screen loads other cached data.
  const now = useNow(500);
  const lastUpdateAt = getLastUpdateTime();
  return (
    <p className={`connectivity-notice ${status} ${status === "connecting" ? "tone-neutral" : "tone-warn"}`}>
      {status === "connecting" ? <RefreshCw /> : <CloudOff />}
      <span>
        <b>{messages[status]}</b>{" "}
        {lastUpdateAt && messages.lastUpdate(format.timeOrDateTime(lastUpdateAt, now))}
      </span>
    </p>
  );
}
