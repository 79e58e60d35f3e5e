import { type ComponentType, type ReactNode, useEffect, useMemo, useState } from "react";
import { Redirect } from "wouter";
import { AccountFooter } from "@/entities/account/AccountFooter";
import { getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { getGroupPaths } from "@/lib/routePaths";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Loading } from "@/ui/Page";
import { GroupContext, getLastGroupKey, useGroups } from "./context";

export interface UnavailableGroup {
  groupId: string;
  /** Undefined unless the group was displayed before access to it ended. */
  groupName?: string;
}

interface Props {
  groupId: string;
  /** Rendered once the server has confirmed that the user is not a member. */
  UnavailablePage: ComponentType<UnavailableGroup>;
  children: ReactNode;
}

export function GroupProvider({ groupId, UnavailablePage, children }: Props) {
  const { uid } = useAccount();
  const language = useLanguage();
  const groups = useGroups();
  const group = groups.value?.find((candidate) => candidate.id === groupId);
  const [groupName, setGroupName] = useState(group?.name);
  if (group && group.name !== groupName) setGroupName(group.name);
  const currentGroup = useMemo(() => {
    const member = group?.members[uid];
    if (!member) return null;
    const format = getZoneFormat(language, group.timeZone);
    return {
      group,
      myName: member.name,
      isOwner: member.role === "owner",
      format,
      paths: getGroupPaths(group.id),
    };
  }, [group, uid, language]);
  const isMember = currentGroup !== null;
  useEffect(() => {
    if (isMember) localStorage.setItem(getLastGroupKey(uid), groupId);
  }, [uid, groupId, isMember]);

  if (currentGroup) return <GroupContext value={currentGroup}>{children}</GroupContext>;
  return groups.isFresh ? <UnavailablePage groupId={groupId} groupName={groupName} /> : <GroupsLoading />;
}

/**
 * Redirects to the most recently used group, or to group creation if the user has none. If access to that
 * group has ended, its page explains so.
 */
export function HomeRedirect() {
  const { uid } = useAccount();
  const { value: groups, isFresh } = useGroups();
  const groupId =
    localStorage.getItem(getLastGroupKey(uid)) ??
    groups?.toSorted((a, b) => a.createdAt - b.createdAt)[0]?.id;
  if (groupId) return <Redirect to={getGroupPaths(groupId).today} replace />;
  return isFresh ? <Redirect to="/new" replace /> : <GroupsLoading />;
}

function GroupsLoading() {
  if (useConnectivity().isConnected) return <Loading />;
  return (
    <OnboardingLayout>
      <Loading />
      <AccountFooter />
    </OnboardingLayout>
  );
}
