import type { Member } from "@dibs/client";
import { Ellipsis, Pencil } from "lucide-react";
import { useState } from "react";
import { useGroup } from "@/entities/group/context";
import { MemberNameDialog } from "@/entities/group/MemberNameForm";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAccount } from "@/services/backend/account";
import { Avatar } from "@/ui/Avatar";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ConfirmDialog } from "@/ui/ConfirmDialog";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { RadioGroup } from "@/ui/OptionGroup";
import { useMessages } from "./messages";

export function MemberList() {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const currentUid = useAccount().uid;
  const { group, isOwner, myName } = useGroup();
  const [isRenaming, setIsRenaming] = useState(false);
  const [selectedUid, setSelectedUid] = useState("");
  const members = Object.entries(group.members).sort(([, a], [, b]) => a.name.localeCompare(b.name));
  const hasOtherOwner = members.some(([uid, member]) => uid !== currentUid && member.role === "owner");
  // Only members who joined under format 1 can share a name.
  const isNameShared = members.some(([uid, { name }]) => uid !== currentUid && name === myName);
  const member = group.members[selectedUid];

  return (
    <>
      {isNameShared && <Banner tone="info" title={messages.duplicateName} />}
      <ul className="card list" aria-label={messages.members}>
        {members.map(([uid, { name, role }]) => (
          <li className="list-item" key={uid}>
            <Avatar name={name} />
            <span className="grow">{uid === currentUid ? `${name} (${commonMessages.you})` : name}</span>
            {role === "owner" && <span className="badge tone-neutral">{messages.owner}</span>}
            {uid === currentUid && (
              <Button variant="icon" aria-label={messages.rename} onClick={() => setIsRenaming(true)}>
                <Pencil />
              </Button>
            )}
            {isOwner && (uid !== currentUid || hasOtherOwner) && (
              <Button variant="icon" aria-label={messages.manage(name)} onClick={() => setSelectedUid(uid)}>
                <Ellipsis />
              </Button>
            )}
          </li>
        ))}
      </ul>
      {isRenaming && (
        <MemberNameDialog groupId={group.id} currentName={myName} onDone={() => setIsRenaming(false)} />
      )}
      {member && <ManageMemberDialog uid={selectedUid} member={member} onClose={() => setSelectedUid("")} />}
    </>
  );
}

function ManageMemberDialog({ uid, member, onClose }: { uid: string; member: Member; onClose: () => void }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { call, uid: currentUid } = useAccount();
  const groupId = useGroup().group.id;
  const [role, setRole] = useState(member.role);
  const [removing, setRemoving] = useState(false);

  if (removing) {
    const removeMember = () => call("removeMember", { groupId, uid });
    const title = messages.removeTitle(member.name);
    return (
      <ConfirmDialog
        title={title}
        body={messages.removeBody}
        confirmLabel={messages.remove}
        onConfirm={removeMember}
        onClose={onClose}
      />
    );
  }
  const removeButton = uid !== currentUid && (
    <Button variant="danger" onClick={() => setRemoving(true)}>
      {messages.remove}
    </Button>
  );
  return (
    <Dialog title={member.name} onClose={onClose}>
      <Form
        submitLabel={commonMessages.save}
        onSubmit={() => call("setRole", { groupId, uid, role }).then(onClose)}
        secondaryAction={removeButton}
      >
        <RadioGroup
          label={messages.role}
          options={[
            ["member", messages.member],
            ["owner", messages.owner],
          ]}
          value={role}
          onChange={setRole}
        />
        <p className="muted">{messages.roleHint}</p>
      </Form>
    </Dialog>
  );
}
