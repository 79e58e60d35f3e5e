import { FileText, Plus, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { openTextCache } from "@/entities/document/textCache";
import type { DocumentSummary } from "@/entities/document/types";
import { OrphanedDraftBanners } from "@/entities/draft/OrphanedDraftBanners";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { useQuery } from "@/services/firestore/hooks";
import { Button } from "@/ui/Button";
import { EmptyState, Loading, Page } from "@/ui/Page";
import "./document-list.css";
import { useMessages } from "./messages";
import { NewDocumentDialog } from "./NewDocumentDialog";
import queries from "./queries.json";
import { SearchableList } from "./SearchableList";
import { UndoDeletionBanner } from "./UndoDeletionBanner";

export default function DocumentListPage() {
  const messages = useMessages();
  const { uid } = useAccount();
  const { group, paths } = useGroup();
  const { value: documents, isFresh } = useQuery<DocumentSummary>(queries.documents, { values: [group.id] });
  const [isCreating, setIsCreating] = useState(false);
  // The text of a deleted document must not stay on the device.
  useEffect(() => {
    if (isFresh && documents)
      void openTextCache(uid, group.id).deleteTextsExcept(new Set(documents.map(({ id }) => id)));
  }, [uid, group.id, documents, isFresh]);
  const renderCreateButton = (label: string) => (
    <Button variant="primary" onClick={() => setIsCreating(true)}>
      <Plus />
      {label}
    </Button>
  );

  return (
    <Page title={messages.documents} action={!!documents?.length && renderCreateButton(messages.newDocument)}>
      <UndoDeletionBanner />
      {isFresh && documents && <OrphanedDraftBanners listedDocIds={documents.map(({ id }) => id)} />}
      {!documents && <Loading />}
      {documents?.length === 0 && (
        <EmptyState icon={FileText} title={messages.emptyTitle} body={messages.emptyBody}>
          {renderCreateButton(messages.createFirst)}
        </EmptyState>
      )}
      {!!documents?.length && <SearchableList documents={documents} />}
      <div className="row justify-end">
        <Link className="button subtle" to={paths.trash}>
          <Trash2 />
          {messages.trash}
        </Link>
      </div>
      {isCreating && <NewDocumentDialog onClose={() => setIsCreating(false)} />}
    </Page>
  );
}
