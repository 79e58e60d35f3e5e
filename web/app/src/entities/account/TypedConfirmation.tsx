import { useState } from "react";
import { Input } from "@/ui/Field";
import { useMessages } from "./messages";

/** Ignores what a keyboard may not reproduce: case, spacing, punctuation and emoji. */
function normalizeText(text: string): string {
  const foldedText = text.normalize("NFKC").toLowerCase();
  return foldedText.replace(/[^\p{L}\p{N}]/gu, "") || foldedText.trim();
}

/** An input that keeps its `Form` from submitting until it contains `expectedText`. */
export function TypedConfirmation({ expectedText }: { expectedText: string }) {
  const messages = useMessages();
  const [text, setText] = useState("");
  return (
    <Input
      label={messages.typeToConfirm(expectedText)}
      autoCapitalize="none"
      autoComplete="off"
      spellCheck={false}
      value={text}
      onChange={setText}
      validationError={normalizeText(text) !== normalizeText(expectedText) && messages.confirmationMismatch}
    />
  );
}
