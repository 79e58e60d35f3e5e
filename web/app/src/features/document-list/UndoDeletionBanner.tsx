import { useEffect, useState } from "react";
import { prepareNavigation } from "@/entities/document/prepareNavigation";
import type { DeletionState } from "@/entities/document/types";
import { useGroup } from "@/entities/group/context";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { useMessages } from "./messages";

/** Offers Undo if a deletion opened this page. The state is cleared, so that Back does not offer it again. */
export function UndoDeletionBanner() {
  const messages = useMessages();
  const { call } = useAccount();
  const { paths } = useGroup();
  const [deletedDocument] = useState(() => (history.state as DeletionState | null)?.deletedDocument);
  useEffect(() => {
    if (deletedDocument) history.replaceState(null, "");
  }, [deletedDocument]);
  const undoAction = useAction(async (docId: string) => {
    const navigate = prepareNavigation();
    await call("restoreDocument", { docId });
    navigate(paths.document(docId));
  });
  if (!deletedDocument) return null;
  const undoButton = (
    <Button busy={undoAction.busy} onClick={() => undoAction.run(deletedDocument.docId)}>
      {messages.undo}
    </Button>
  );
  return (
    <>
      <Banner tone="neutral" title={messages.deleted(deletedDocument.title)} actions={undoButton} />
      <ErrorBanner error={undoAction.error} />
    </>
  );
}
