import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { AccountFooter } from "@/entities/account/AccountFooter";
import { useGroups } from "@/entities/group/context";
import { getGroupPaths } from "@/lib/routePaths";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Loading, Page } from "@/ui/Page";
import { useMessages } from "./messages";

interface Props {
  title: string;
  intro: string;
  /** The created or joined group. The layout redirects to it once the user's group query contains it. */
  targetGroupId: string | undefined;
  children: ReactNode;
}

export function GroupEntryLayout({ title, intro, targetGroupId, children }: Props) {
  const messages = useMessages();
  const groups = useGroups().value ?? [];
  if (targetGroupId && groups.some((group) => group.id === targetGroupId))
    return <Redirect to={getGroupPaths(targetGroupId).today} replace />;
  return (
    <OnboardingLayout>
      <div className="card">
        <Page title={title} back={groups.length > 0 ? { to: "/", label: messages.back } : undefined}>
          <p className="muted">{intro}</p>
          {targetGroupId ? <Loading /> : children}
        </Page>
      </div>
      <AccountFooter />
    </OnboardingLayout>
  );
}
