import type { DocumentFields } from "@dibs/client";
import { useState } from "react";
import { downloadFile } from "@/lib/download";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { useMessages } from "./messages";

export function DownloadDraftButton({ fields }: { fields: DocumentFields }) {
  const downloadDraft = () =>
    downloadFile(`${fields.title.trim() || "Dibs"}.txt`, "text/plain", [fields.content]);
  return <Button onClick={downloadDraft}>{useMessages().saveLocally}</Button>;
}

export function CopyDraftButton({ fields }: { fields: DocumentFields }) {
  const messages = useMessages();
  const [outcome, setOutcome] = useState<{ content: string; label: "copied" | "copyFailed" }>();
  const { content } = fields;
  const copyText = () =>
    navigator.clipboard.writeText(content).then(
      () => setOutcome({ content, label: "copied" }),
      () => setOutcome({ content, label: "copyFailed" }),
    );
  return (
    <Button aria-live="polite" onClick={() => void copyText()}>
      {messages[outcome?.content === content ? outcome.label : "copy"]}
    </Button>
  );
}

export function DiscardDraftButton({ label, onConfirm }: { label?: string; onConfirm: () => unknown }) {
  const messages = useMessages();
  return (
    <ConfirmButton
      variant="subtle"
      title={messages.discardTitle}
      body={messages.discardBody}
      confirmLabel={messages.discard}
      onConfirm={onConfirm}
    >
      {label ?? messages.discard}
    </ConfirmButton>
  );
}
