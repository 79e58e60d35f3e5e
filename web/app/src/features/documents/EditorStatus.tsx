import { Check, Hand } from "lucide-react";
import { useGroup } from "@/entities/group/context";
import { useMessages } from "./messages";
import type { SessionProps } from "./session";

export function EditorStatus({
  state,
  isSaved,
  watchers = [],
}: Pick<SessionProps, "state"> & { isSaved: boolean; watchers?: string[] }) {
  const messages = useMessages();
  const { members } = useGroup().group;
  const holdsLock = state.status === "editing";
  const waitingNames = watchers.flatMap((uid) => members[uid]?.name ?? []);
  return (
    <div className="row grow" role="status">
      <span className={`badge ${holdsLock ? "tone-success" : "tone-neutral"}`}>
        {holdsLock
          ? messages.lockHeld
          : state.status === "lost"
            ? messages.lockNotHeld
            : messages.lockVerifying}
      </span>
      {isSaved && (
        <span className="badge tone-neutral">
          <Check />
          {messages.saved}
        </span>
      )}
      {holdsLock && waitingNames.length > 0 && (
        <span className="badge tone-info">
          <Hand />
          {messages.waitingMembers(waitingNames.join(", "))}
        </span>
      )}
    </div>
  );
}
