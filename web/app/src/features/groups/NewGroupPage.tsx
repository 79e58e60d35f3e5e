import type { CreateGroup } from "@dibs/client";
import { useState } from "react";
import { Link } from "wouter";
import { OrphanedDraftBanners } from "@/entities/draft/OrphanedDraftBanners";
import { useIdempotentCreate } from "@/lib/useIdempotentCreate";
import { useAccount } from "@/services/backend/account";
import { NameInput } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { getDeviceTimeZone, TimeZoneSelect } from "@/ui/TimeZoneSelect";
import { GroupEntryLayout } from "./GroupEntryLayout";
import { useMessages } from "./messages";

export default function NewGroupPage() {
  const messages = useMessages();
  const account = useAccount();
  const createOnce = useIdempotentCreate({
    create: (args: CreateGroup) => account.call("createGroup", args),
    update: ({ groupId }, { name, timeZone, memberName }) =>
      Promise.all([
        account.call("updateGroup", { groupId, name, timeZone }),
        account.call("updateMember", { groupId, name: memberName }),
      ]),
  });
  const [name, setName] = useState("");
  const [memberName, setMemberName] = useState(account.name);
  const [timeZone, setTimeZone] = useState(getDeviceTimeZone);
  const [targetGroupId, setTargetGroupId] = useState<string>();
  const createGroup = async () => {
    setTargetGroupId((await createOnce({ name, memberName, timeZone })).groupId);
  };
  const joinLink = (
    <Link className="button subtle" to="/join">
      {messages.haveInvite}
    </Link>
  );

  return (
    <GroupEntryLayout title={messages.createTitle} intro={messages.createIntro} targetGroupId={targetGroupId}>
      <OrphanedDraftBanners listedDocIds={[]} />
      <Form submitLabel={messages.create} onSubmit={createGroup} secondaryAction={joinLink}>
        <NameInput
          label={messages.groupName}
          placeholder={messages.groupNameExample}
          value={name}
          onChange={setName}
        />
        <NameInput
          label={messages.memberName}
          hint={messages.memberNameHint}
          value={memberName}
          onChange={setMemberName}
        />
        <TimeZoneSelect label={messages.timeZone} value={timeZone} onChange={setTimeZone} />
      </Form>
    </GroupEntryLayout>
  );
}
