import { useGroup } from "@/entities/group/context";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useFormState } from "@/lib/useFormState";
import { useAccount } from "@/services/backend/account";
import { Input, NameInput } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { TimeZoneSelect } from "@/ui/TimeZoneSelect";
import { useMessages } from "./messages";

export function GroupSettings() {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { call } = useAccount();
  const { group, isOwner } = useGroup();
  const { edits, bindField } = useFormState({
    name: group.name,
    timeZone: group.timeZone,
    dayStartsAt: group.dayStartsAt,
  });
  const fields = (
    <fieldset className="field stack" disabled={!isOwner}>
      <NameInput label={messages.groupName} {...bindField("name")} />
      <TimeZoneSelect label={messages.timeZone} {...bindField("timeZone")} />
      <Input
        label={messages.dayStartsAt}
        hint={messages.dayStartsHint}
        type="time"
        required
        {...bindField("dayStartsAt")}
      />
    </fieldset>
  );

  return (
    <Section title={messages.settings}>
      {isOwner ? (
        <Form
          submitLabel={commonMessages.save}
          successMessage={commonMessages.saved}
          onSubmit={() => call("updateGroup", { groupId: group.id, ...edits })}
        >
          {fields}
        </Form>
      ) : (
        <>
          <p className="muted">{messages.ownersOnly}</p>
          {fields}
        </>
      )}
    </Section>
  );
}
