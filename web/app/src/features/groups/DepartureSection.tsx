import { useState } from "react";
import { TypedConfirmation } from "@/entities/account/TypedConfirmation";
import { useGroup } from "@/entities/group/context";
import { departFromGroup } from "@/entities/group/departure";
import { DownloadGroupButton } from "@/entities/group/DownloadGroupButton";
import { hasOtherMembers, isOnlyOwner } from "@/entities/group/roles";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAccount } from "@/services/backend/account";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { useMessages } from "./messages";

/** Leaving and deleting. For the last member they are the same operation, with the same confirmation. */
export function DepartureSection() {
  const messages = useMessages();
  const { uid, call } = useAccount();
  const { group, isOwner } = useGroup();
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const isLastMember = !hasOtherMembers(group);
  const mustTransferOwnership = !isLastMember && isOnlyOwner(group, uid);

  return (
    <Section title={isOwner ? messages.leaveOrDelete : messages.leave}>
      {isLastMember && <p className="muted">{messages.lastMember}</p>}
      {mustTransferOwnership && <p className="muted">{messages.onlyOwner}</p>}
      <div className="row">
        {!isLastMember && !mustTransferOwnership && (
          <ConfirmButton
            variant="danger"
            title={messages.leaveTitle(group.name)}
            body={messages.leaveBody}
            confirmLabel={messages.leave}
            onConfirm={() =>
              departFromGroup(group.id, () =>
                call("removeMember", { groupId: group.id, uid, keepGroup: true }),
              )
            }
          >
            {messages.leave}
          </ConfirmButton>
        )}
        {isOwner && (
          <Button variant="danger" onClick={() => setIsDialogOpen(true)}>
            {isLastMember ? messages.leaveAndDelete : messages.deleteGroup}
          </Button>
        )}
      </div>
      {isDialogOpen && <DeleteGroupDialog onClose={() => setIsDialogOpen(false)} />}
    </Section>
  );
}

function DeleteGroupDialog({ onClose }: { onClose: () => void }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { call } = useAccount();
  const { group } = useGroup();
  return (
    <Dialog title={messages.deleteTitle(group.name)} onClose={onClose}>
      <p>{messages.deleteBody(group.memberUids.length - 1)}</p>
      <p className="muted">
        {messages.downloadFirst} {messages.downloadContents}
      </p>
      <DownloadGroupButton group={group} />
      <Form
        submitLabel={messages.deleteForGood}
        submitVariant="danger"
        onSubmit={() => departFromGroup(group.id, () => call("deleteGroup", { groupId: group.id }))}
        secondaryAction={<Button onClick={onClose}>{commonMessages.cancel}</Button>}
      >
        <TypedConfirmation expectedText={group.name} />
      </Form>
    </Dialog>
  );
}
