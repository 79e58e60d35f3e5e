import type { Result } from "@dibs/client";
import { useState } from "react";
import { Link } from "wouter";
import { useLocationProperty } from "wouter/use-browser-location";
import { MemberNameForm } from "@/entities/group/MemberNameForm";
import { getErrorReason, LocalizedError } from "@/lib/errors/describeError";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { Banner } from "@/ui/Banner";
import { Input, NameInput } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { GroupEntryLayout } from "./GroupEntryLayout";
import { useMessages } from "./messages";
import { parseInviteCode } from "./parseInviteCode";

export default function JoinGroupPage() {
  // Opening a second link in this tab changes only the fragment, and does not reload the page.
  const fragment = useLocationProperty(() => location.hash.slice(1));
  return <JoinGroupForm key={fragment} initialInvite={parseInviteCode(fragment) ?? fragment} />;
}

function JoinGroupForm({ initialInvite }: { initialInvite: string }) {
  const messages = useMessages();
  const account = useAccount();
  const [invite, setInvite] = useState(initialInvite);
  const [memberName, setMemberName] = useState(account.name);
  const [suffixedMember, setSuffixedMember] = useState<Result<"joinGroup">>();
  const [targetGroupId, setTargetGroupId] = useState<string>();
  const code = parseInviteCode(invite);
  const previewResult = useAsyncResult(code ?? "", async () =>
    code ? account.call("previewInvite", { code }) : undefined,
  );
  const { value: preview, error: previewError } = previewResult.pending
    ? ({} as typeof previewResult)
    : previewResult;
  const isInviteInvalid = getErrorReason(previewError) === "forbidden";

  async function joinGroup(): Promise<void> {
    try {
      const inviteCode = code ?? invite;
      const { isMember } = preview ?? (await account.call("previewInvite", { code: inviteCode }));
      // The server ignores the name of someone who is already a member.
      const name = isMember ? messages.member : memberName.trim().normalize();
      const joined = await account.call("joinGroup", { code: inviteCode, memberName: name });
      if (isMember || joined.memberName === name) setTargetGroupId(joined.groupId);
      else setSuffixedMember(joined);
    } catch (error) {
      throw getErrorReason(error) === "forbidden"
        ? new LocalizedError(messages.invalidInvite, "code")
        : error;
    }
  }
  const title = preview ? messages.joinNamedTitle(preview.groupName) : messages.joinTitle;

  if (suffixedMember) {
    const { groupId, memberName: currentName } = suffixedMember;
    return (
      <GroupEntryLayout title={title} intro={messages.joined} targetGroupId={targetGroupId}>
        <Banner tone="warn" title={messages.nameTaken(memberName.trim(), currentName)} />
        <MemberNameForm
          groupId={groupId}
          currentName={currentName}
          onDone={() => setTargetGroupId(groupId)}
        />
      </GroupEntryLayout>
    );
  }
  const newGroupLink = (
    <Link className="button subtle" to="/new">
      {messages.createInstead}
    </Link>
  );
  return (
    <GroupEntryLayout
      title={title}
      intro={preview?.isMember ? messages.alreadyMember : messages.joinIntro}
      targetGroupId={targetGroupId}
    >
      {isInviteInvalid && <Banner tone="warn" title={messages.invalidInvite} />}
      <Form
        submitLabel={preview?.isMember ? messages.openGroup : messages.joinSubmit}
        onSubmit={joinGroup}
        secondaryAction={newGroupLink}
      >
        <Input
          name="code"
          label={messages.code}
          required
          autoCapitalize="none"
          autoComplete="off"
          validationError={!!invite && !code && messages.incompleteInvite}
          value={invite}
          onChange={setInvite}
        />
        {!preview?.isMember && (
          <NameInput
            name="memberName"
            label={messages.memberName}
            hint={messages.memberNameHint}
            value={memberName}
            onChange={setMemberName}
          />
        )}
      </Form>
    </GroupEntryLayout>
  );
}
