import { Bell } from "lucide-react";
import { Link } from "wouter";
import { useGroup } from "@/entities/group/context";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { getDocumentPath } from "@/services/firestore/paths";
import { usePagedQuery } from "@/services/firestore/usePagedQuery";
import { usePushState } from "@/services/push/usePushState";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { EmptyState, Loading, Page } from "@/ui/Page";
import { InboxRow } from "./InboxRow";
import { useMessages } from "./messages";
import queries from "./queries.json";
import type { InboxEntry } from "./types";
import { useUnreadCount } from "./useUnreadCount";

export default function InboxPage() {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { uid, call } = useAccount();
  const { paths } = useGroup();
  const { rows, loadMore } = usePagedQuery<InboxEntry>(queries.inbox, {
    parent: getDocumentPath("users", uid),
  });
  const { isConnected } = useConnectivity();
  const isPushStopped = usePushState() === "stopped";
  const markAllAction = useAction(() => call("markNotificationsRead", {}));
  const action = useUnreadCount() > 0 && (
    <Button busy={markAllAction.busy} onClick={() => markAllAction.run()}>
      {messages.markAllRead}
    </Button>
  );

  return (
    <Page title={messages.inbox} action={action}>
      <ErrorBanner error={markAllAction.error} />
      {isPushStopped && <Banner tone="warn" title={messages.pushStopped} />}
      {!rows && (isConnected ? <Loading /> : <p className="muted">{messages.notCached}</p>)}
      {rows?.length === 0 && <EmptyState icon={Bell} title={messages.emptyTitle} body={messages.emptyBody} />}
      {!!rows?.length && (
        <ul className="card list">
          {rows.map((entry) => (
            <InboxRow key={entry.id} entry={entry} />
          ))}
        </ul>
      )}
      {loadMore && <Button onClick={loadMore}>{commonMessages.showMore}</Button>}
      <Link className="button subtle" to={paths.settings}>
        {messages.settings}
      </Link>
    </Page>
  );
}
