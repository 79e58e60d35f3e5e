import { Redirect, useParams } from "wouter";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { useDocument } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { Loading } from "@/ui/Page";
import { EntrySubject } from "./EntrySubject";
import type { InboxEntry } from "./types";
import { useMarkRead } from "./useMarkRead";

/** The target of a click on a push. Only the current state can tell which page shows the entry's subject. */
export default function OpenEntryPage() {
  const { entryId } = useParams<{ entryId: string }>();
  const userPath = getDocumentPath("users", useAccount().uid);
  const entry = useDocument<InboxEntry>(getDocumentPath("notifications", entryId, userPath)).value;
  const { isConnected } = useConnectivity();
  const { paths } = useGroup();
  if (entry) return <EntryRedirect entry={entry} />;
  return entry === undefined && isConnected ? <Loading /> : <Redirect to={paths.inbox} replace />;
}

function EntryRedirect({ entry }: { entry: InboxEntry }) {
  const { isConnected } = useConnectivity();
  const { paths } = useGroup();
  useMarkRead(entry, true);
  return (
    <EntrySubject entry={entry}>
      {({ path, isLoading }) =>
        isLoading && isConnected ? <Loading /> : <Redirect to={path ?? paths.inbox} replace />
      }
    </EntrySubject>
  );
}
