import { DiscardDraftButton } from "@/entities/draft/DraftActions";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { useMessages } from "./messages";
import type { SessionProps } from "./session";

/** Leaves the editor. It offers to discard only text that no save is carrying. */
export function CancelButton({ session, state }: SessionProps) {
  const messages = useMessages();
  const { cancel } = useCommonMessages();
  const closeEditor = () => void session.close();
  if (state.saving)
    return (
      <ConfirmButton
        variant="subtle"
        title={messages.savePendingTitle}
        body={messages.savePendingBody}
        confirmLabel={messages.leaveEditor}
        onConfirm={closeEditor}
      >
        {cancel}
      </ConfirmButton>
    );
  if (state.dirty) return <DiscardDraftButton label={cancel} onConfirm={() => void session.cancel()} />;
  return (
    <Button variant="subtle" onClick={closeEditor}>
      {cancel}
    </Button>
  );
}
