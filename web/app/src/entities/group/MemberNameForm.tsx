import { useState } from "react";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAccount } from "@/services/backend/account";
import { Dialog } from "@/ui/Dialog";
import { NameInput } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useMessages } from "./messages";

interface Props {
  groupId: string;
  currentName: string;
  onDone: () => void;
}

/** Changes the signed-in member's name in one group. */
export function MemberNameForm({ groupId, currentName, onDone }: Props) {
  const messages = useMessages();
  const { call } = useAccount();
  const [name, setName] = useState(currentName);
  return (
    <Form
      submitLabel={useCommonMessages().save}
      onSubmit={() => call("updateMember", { groupId, name }).then(onDone)}
    >
      <NameInput
        name="name"
        data-autofocus
        label={messages.memberName}
        hint={messages.renameHint}
        value={name}
        onChange={setName}
      />
    </Form>
  );
}

export function MemberNameDialog(props: Props) {
  return (
    <Dialog title={useMessages().rename} onClose={props.onDone}>
      <MemberNameForm {...props} />
    </Dialog>
  );
}
