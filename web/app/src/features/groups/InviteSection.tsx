import type { Result } from "@dibs/client";
import { useState } from "react";
import { useGroup } from "@/entities/group/context";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input } from "@/ui/Field";
import { Section } from "@/ui/Page";
import { useMessages } from "./messages";

export function InviteSection() {
  const messages = useMessages();
  const { call } = useAccount();
  const { group, isOwner } = useGroup();
  const now = useNow();
  const [invite, setInvite] = useState<Result<"createInvite">>();
  // The response can arrive before the group's snapshot, so a missing invite has ended only if it was listed.
  const [listedInviteId, setListedInviteId] = useState<string>();
  const isListed = !!invite && invite.inviteId in group.invites;
  if (isListed && listedInviteId !== invite.inviteId) setListedInviteId(invite.inviteId);
  const hasEnded = !!invite && (invite.expiresAt <= now || (!isListed && listedInviteId === invite.inviteId));
  const createAction = useAction(async () => setInvite(await call("createInvite", { groupId: group.id })));
  const revokeInvites = async () => {
    await call("revokeInvites", { groupId: group.id });
    setInvite(undefined);
  };

  return (
    <Section title={messages.invite}>
      {!invite && <p className="muted">{messages.inviteIntro}</p>}
      {invite &&
        (hasEnded ? <Banner tone="warn" title={messages.inviteEnded} /> : <InviteLink {...invite} />)}
      <ErrorBanner error={createAction.error} />
      <div className="row">
        {(!invite || hasEnded) && (
          <Button variant="primary" busy={createAction.busy} onClick={() => createAction.run()}>
            {hasEnded ? messages.createNewLink : messages.createLink}
          </Button>
        )}
        {isOwner && Object.values(group.invites).some((expiresAt) => expiresAt > now) && (
          <ConfirmButton
            variant="subtle"
            title={messages.revoke}
            body={messages.revokeBody}
            confirmLabel={messages.revoke}
            onConfirm={revokeInvites}
          >
            {messages.revoke}
          </ConfirmButton>
        )}
      </div>
    </Section>
  );
}

function InviteLink({ code, expiresAt }: { code: string; expiresAt: number }) {
  const messages = useMessages();
  const { group, format } = useGroup();
  const [copied, setCopied] = useState(false);
  // Browsers do not send the fragment, so the code appears in no server log.
  const url = `${location.origin}/join#${code}`;
  const copyAction = useAction(() => navigator.clipboard.writeText(url).then(() => setCopied(true)));
  // `navigator.share` rejects when the user cancels.
  const shareLink = () => void navigator.share({ title: group.name, url }).catch(() => undefined);

  return (
    <>
      <Input
        label={messages.link}
        hint={messages.linkExpiry(format.dayAndTime(expiresAt))}
        readOnly
        autoFocus
        value={url}
        onChange={() => undefined}
        onFocus={(event) => event.target.select()}
      />
      {!!copyAction.error && <Banner tone="warn" title={messages.copyFailed} />}
      <div className="row">
        <Button variant="primary" aria-live="polite" onClick={() => copyAction.run()}>
          {copied ? messages.copied : messages.copy}
        </Button>
        {"share" in navigator && <Button onClick={shareLink}>{messages.share}</Button>}
      </div>
    </>
  );
}
