import { discardDraft, type DocumentFields, type StoredDraft } from "@dibs/client";
import { useDocument } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { Banner } from "@/ui/Banner";
import { CopyDraftButton, DiscardDraftButton, DownloadDraftButton } from "./DraftActions";
import { useMessages } from "./messages";
import { useDrafts } from "./useDrafts";

export function OrphanedDraftBanners({ listedDocIds }: { listedDocIds: string[] }) {
  return useDrafts()
    .filter(({ key }) => !listedDocIds.includes(key))
    .map((draft) => <OrphanedDraftBanner key={draft.id} draft={draft} />);
}

/** Offers a draft whose document is deleted or no longer accessible, and therefore has no page. */
function OrphanedDraftBanner({ draft }: { draft: StoredDraft<DocumentFields> }) {
  const messages = useMessages();
  if (!useDocument(getDocumentPath("documentSummaries", draft.key)).isDenied) return null;
  const actions = (
    <>
      <CopyDraftButton fields={draft.fields} />
      <DownloadDraftButton fields={draft.fields} />
      {!draft.isInUse && <DiscardDraftButton onConfirm={() => discardDraft(draft)} />}
    </>
  );
  return (
    <Banner tone="warn" title={messages.unsavedDraftTitle(draft.fields.title)} actions={actions}>
      {messages.notFoundBody}
    </Banner>
  );
}
