import { TRASH_RETENTION_MS } from "@dibs/client";
import { Trash2 } from "lucide-react";
import { useGroup } from "@/entities/group/context";
import { LocalizedError } from "@/lib/errors/describeError";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { DAY_MS } from "@/lib/time";
import { useAccount } from "@/services/backend/account";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { useMessages } from "./messages";
import { prepareNavigation } from "./prepareNavigation";
import type { DeletionState } from "./types";

export function DeleteDocumentButton({ docId, title }: { docId: string; title: string }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { call } = useAccount();
  const { paths } = useGroup();
  const deleteDocument = async () => {
    const navigate = prepareNavigation();
    const result = await call("deleteDocument", { docId });
    if (result.status === "held") throw new LocalizedError(messages.editingByOther(result.holder.name));
    const state: DeletionState = { deletedDocument: { docId, title } };
    navigate(paths.documents, { replace: true, state });
  };
  return (
    <ConfirmButton
      variant="subtle"
      title={messages.deleteTitle(title)}
      body={messages.deleteBody(TRASH_RETENTION_MS / DAY_MS)}
      confirmLabel={commonMessages.delete}
      onConfirm={deleteDocument}
    >
      <Trash2 />
      {commonMessages.delete}
    </ConfirmButton>
  );
}
