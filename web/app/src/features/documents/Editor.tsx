import { type DocumentFields, type Draft, MAX_CONTENT_BYTES, MAX_NAME_CHARACTERS } from "@dibs/client";
import { Eye } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { DocumentContent } from "@/entities/document/DocumentContent";
import { MergeDialog } from "@/entities/document/MergeDialog";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAction } from "@/lib/useAction";
import { Button } from "@/ui/Button";
import { CancelButton } from "./CancelButton";
import { DraftOffers } from "./DraftOffers";
import { EditorStatus } from "./EditorStatus";
import { useMessages } from "./messages";
import type { DocumentDraft, LoadedDocument, SessionProps } from "./session";
import { isSaveShortcut } from "./shortcut";
import { TextArea } from "./TextArea";
import { useEditorBanner, type ValidationError } from "./useEditorBanner";

type OpenDraft = Draft<DocumentFields>;

interface Props extends SessionProps {
  draft: OpenDraft;
  drafts: DocumentDraft[];
  stored: LoadedDocument | null | undefined;
  isGone: boolean;
  initialIndex: number | undefined;
}

export function Editor({ session, state, draft, drafts, stored, isGone, initialIndex }: Props) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { fields } = draft;
  const [isPreviewing, setIsPreviewing] = useState(false);
  // Each of these applies only while the editor still has the fields that it names.
  const [rejection, setRejection] = useState<{ fields: DocumentFields; error: ValidationError }>();
  const [lastMerge, setLastMerge] = useState<{ fields: DocumentFields; previousDraft: OpenDraft }>();
  const [savedFields, setSavedFields] = useState<DocumentFields>();
  const [merge, setMerge] = useState<{ mine: OpenDraft; theirs: OpenDraft["base"] }>();
  if (merge && merge.mine.fields !== fields) setMerge(undefined);

  // Runs only on a user action, so that the text never changes during typing.
  const startMerge = () => setMerge(state.theirs ? { mine: draft, theirs: state.theirs } : undefined);
  // Unlike `state.saving`, `busy` includes the wait for an acquire that precedes the save.
  const saveAction = useAction(async (keepLock: boolean) => {
    const error = validateFields(fields);
    setLastMerge(undefined);
    if (state.theirs) startMerge();
    else if (error) setRejection({ fields, error });
    else if (!state.dirty && !keepLock) void session.close();
    else if (!state.dirty || (await session.save({ keepLock }))?.status === "saved") setSavedFields(fields);
  });
  const isSaving = saveAction.busy || state.saving;

  const saveOnShortcut = useEffectEvent((event: KeyboardEvent) => {
    if (!isSaveShortcut(event)) return;
    event.preventDefault();
    if (!isSaving && !isGone && !document.querySelector("dialog[open]")) saveAction.run(true);
  });
  const warnIfUnstored = useEffectEvent((event: Event) => state.diskFailed && event.preventDefault());
  useEffect(() => {
    const abortController = new AbortController();
    const { signal } = abortController;
    addEventListener("keydown", (event) => saveOnShortcut(event), { signal });
    addEventListener("beforeunload", (event) => warnIfUnstored(event), { signal });
    return () => abortController.abort();
  }, []);

  const undoneDraft = lastMerge?.fields === fields ? lastMerge.previousDraft : undefined;
  const banner = useEditorBanner({
    ...{ session, state, fields, stored, isGone },
    validationError: rejection?.fields === fields ? rejection.error : undefined,
    onMerge: startMerge,
    onUndoMerge: undoneDraft && (() => session.rebase(undoneDraft.fields, undoneDraft.base)),
  });

  return (
    <div className="editor stack compact">
      <h1 className="visually-hidden">{draft.base.fields.title}</h1>
      <div className="row editor-toolbar">
        <EditorStatus
          state={state}
          isSaved={savedFields === fields && !isGone}
          watchers={stored?.editingWatchers}
        />
        <Button
          variant="icon"
          aria-label={messages.preview}
          title={messages.preview}
          aria-pressed={isPreviewing}
          onClick={() => setIsPreviewing(!isPreviewing)}
        >
          <Eye />
        </Button>
        <CancelButton session={session} state={state} />
        {!isGone && (
          <Button variant="primary" busy={isSaving} onClick={() => saveAction.run(false)}>
            {isSaving ? messages.saving : commonMessages.save}
          </Button>
        )}
      </div>
      {banner}
      <DraftOffers session={session} drafts={drafts} isCollapsed />
      {isPreviewing && <DocumentContent content={fields.content} />}
      {/* Hidden, not unmounted, so that the field keeps its caret and its undo history. */}
      <div className="card editor-fields" hidden={isPreviewing}>
        <input
          aria-label={messages.title}
          maxLength={MAX_NAME_CHARACTERS}
          value={fields.title}
          onChange={(event) => session.change({ title: event.target.value })}
        />
        <TextArea
          label={messages.contentLabel}
          text={fields.content}
          initialIndex={initialIndex}
          onChange={(content) => session.change({ content })}
        />
      </div>
      {merge && (
        <MergeDialog
          base={merge.mine.base.fields}
          mine={merge.mine.fields}
          theirs={merge.theirs.fields}
          onApply={(merged) => {
            session.rebase(merged, merge.theirs);
            session.markActive();
            setMerge(undefined);
            setLastMerge({ fields: merged, previousDraft: merge.mine });
          }}
          onClose={() => setMerge(undefined)}
        />
      )}
    </div>
  );
}

function validateFields({ title, content }: DocumentFields): ValidationError | undefined {
  if (!title.trim()) return "titleRequired";
  return new Blob([content]).size > MAX_CONTENT_BYTES ? "tooLong" : undefined;
}
