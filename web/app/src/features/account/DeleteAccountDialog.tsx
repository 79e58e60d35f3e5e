import type { Group } from "@dibs/client";
import { Link } from "wouter";
import { DownloadGroupButton } from "@/entities/group/DownloadGroupButton";
import { hasOtherMembers, isOnlyOwner } from "@/entities/group/roles";
import { getGroupPaths } from "@/lib/routePaths";
import type { Action } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { Banner } from "@/ui/Banner";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Page";
import { DeleteAccountForm } from "./DeleteAccountForm";
import { useMessages } from "./messages";

interface Props {
  /** Undefined until the server has confirmed the list. */
  groups?: WithId<Group>[];
  googleSignIn: Action<[]>;
  onClose: () => void;
}

export function DeleteAccountDialog({ groups, googleSignIn, onClose }: Props) {
  const messages = useMessages();
  const { uid } = useAccount();
  const blockingGroups = groups?.filter((group) => hasOtherMembers(group) && isOnlyOwner(group, uid)) ?? [];

  return (
    <Dialog title={messages.deleteTitle} onClose={onClose}>
      {!groups && <Loading />}
      {blockingGroups.map(({ id, name }) => (
        <Banner
          key={id}
          tone="warn"
          title={messages.onlyOwnerTitle(name)}
          actions={
            <Link className="button" to={getGroupPaths(id).group}>
              {messages.openGroup}
            </Link>
          }
        >
          {messages.onlyOwnerBody}
        </Banner>
      ))}
      {groups && blockingGroups.length === 0 && (
        <>
          <p>{messages.deleteBody}</p>
          {groups.map((group) => (
            <div className="stack compact" key={group.id}>
              <p className="muted">
                {hasOtherMembers(group) ? messages.willLeave(group.name) : messages.willDelete(group.name)}
              </p>
              <DownloadGroupButton group={group} />
            </div>
          ))}
          <DeleteAccountForm googleSignIn={googleSignIn} onCancel={onClose} />
        </>
      )}
    </Dialog>
  );
}
