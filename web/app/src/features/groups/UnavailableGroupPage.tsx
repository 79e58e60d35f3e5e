import { useLayoutEffect } from "react";
import { Link, useLocation } from "wouter";
import { AccountFooter } from "@/entities/account/AccountFooter";
import { OrphanedDraftBanners } from "@/entities/draft/OrphanedDraftBanners";
import { getLastGroupKey } from "@/entities/group/context";
import { clearDeparture, hasDeparted } from "@/entities/group/departure";
import type { UnavailableGroup } from "@/entities/group/GroupProvider";
import { useAccount } from "@/services/backend/account";
import { useQuery } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Page } from "@/ui/Page";
import { useMessages } from "./messages";
import queries from "./queries.json";

const RECENT_NOTIFICATION_COUNT = 10;

interface Notification {
  kind: string;
  groupId: string | null;
  title: string | null;
  byName: string | null;
}

/** Explains why a group cannot be opened, unless the user has just left or deleted it themselves. */
export default function UnavailableGroupPage({ groupId, groupName }: UnavailableGroup) {
  const messages = useMessages();
  const { uid } = useAccount();
  const [, navigate] = useLocation();
  const removal = useQuery<Notification>(queries.recentNotifications, {
    parent: getDocumentPath("users", uid),
    limit: RECENT_NOTIFICATION_COUNT,
  }).value?.find((entry) => entry.kind === "member_removed" && entry.groupId === groupId);
  useLayoutEffect(() => {
    if (localStorage.getItem(getLastGroupKey(uid)) === groupId) localStorage.removeItem(getLastGroupKey(uid));
    if (!hasDeparted(groupId)) return;
    clearDeparture(groupId);
    navigate("/", { replace: true });
  }, [uid, groupId, navigate]);
  const name = groupName ?? removal?.title;

  return (
    <OnboardingLayout>
      <div className="card">
        <Page title={name ? messages.noLongerMemberTitle(name) : messages.notMemberTitle}>
          <p role="alert">
            {removal?.byName
              ? messages.removedBy(removal.byName)
              : name
                ? messages.noLongerMember
                : messages.notMember}
          </p>
          <OrphanedDraftBanners listedDocIds={[]} />
          <Link className="button primary" to="/" replace>
            {messages.continue}
          </Link>
        </Page>
      </div>
      <AccountFooter />
    </OnboardingLayout>
  );
}
