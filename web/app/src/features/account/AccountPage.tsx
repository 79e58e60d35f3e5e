import type { Group } from "@dibs/client";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { SignOutButton } from "@/entities/account/SignOutButton";
import { useGoogleSignIn } from "@/entities/account/useGoogleSignIn";
import { useGroups } from "@/entities/group/context";
import { MemberNameDialog } from "@/entities/group/MemberNameForm";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { Button } from "@/ui/Button";
import { LanguageSwitch } from "@/ui/LanguageSwitch";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Loading, Page, Section } from "@/ui/Page";
import { DeleteAccountDialog } from "./DeleteAccountDialog";
import { useMessages } from "./messages";

export default function AccountPage() {
  const messages = useMessages();
  const { email } = useAccount();
  const { value: groups, isFresh } = useGroups();
  const googleSignIn = useGoogleSignIn(email);
  // The parameter reopens the dialog after the redirect to Google.
  const [searchParams, setSearchParams] = useSearchParams();
  const setIsDeleting = (isDeleting: boolean) =>
    setSearchParams(isDeleting ? { delete: "" } : {}, { replace: true });

  return (
    <OnboardingLayout>
      <Page title={messages.title} back={{ to: "/", label: messages.back }}>
        <div className="card stack">
          <div className="row justify-between">
            <span>{email}</span>
            <SignOutButton />
          </div>
          <LanguageSwitch />
        </div>
        {groups?.length !== 0 && (
          <Section title={messages.names}>
            {groups ? groups.map((group) => <MemberNameRow key={group.id} group={group} />) : <Loading />}
          </Section>
        )}
        <Section title={messages.deleteAccount}>
          <p className="muted">{messages.deleteSummary}</p>
          <div className="row">
            <Button variant="danger" onClick={() => setIsDeleting(true)}>
              {messages.deleteAccount}
            </Button>
          </div>
        </Section>
      </Page>
      {searchParams.has("delete") && (
        <DeleteAccountDialog
          groups={isFresh ? groups : undefined}
          googleSignIn={googleSignIn}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </OnboardingLayout>
  );
}

function MemberNameRow({ group }: { group: WithId<Group> }) {
  const messages = useMessages();
  const [isRenaming, setIsRenaming] = useState(false);
  const name = group.members[useAccount().uid]?.name ?? "";
  return (
    <div className="row">
      <div className="grow">
        <b>{name}</b>
        <p className="muted">{group.name}</p>
      </div>
      <Button variant="icon" aria-label={messages.renameIn(group.name)} onClick={() => setIsRenaming(true)}>
        <Pencil />
      </Button>
      {isRenaming && (
        <MemberNameDialog groupId={group.id} currentName={name} onDone={() => setIsRenaming(false)} />
      )}
    </div>
  );
}
