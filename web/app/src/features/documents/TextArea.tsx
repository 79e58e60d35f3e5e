import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { applyTextareaValue } from "./lineEndings";

// Above this length, spell checking causes visible input latency.
const MAX_SPELLCHECK_LENGTH = 50_000;

interface Props {
  label: string;
  text: string;
  /** Where the caret starts. The default is the end of a text that fits the field, and otherwise its start. */
  initialIndex?: number;
  onChange: (text: string) => void;
}

/**
 * An uncontrolled textarea: `text` is assigned only when it differs from the last input. A controlled one
 * would copy the whole text on every keystroke, and could interrupt Korean IME composition.
 */
export function TextArea({ label, text, initialIndex, onChange }: Props) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const renderedText = useRef<string>(undefined);
  const focusInitially = useEffectEvent((textarea: HTMLTextAreaElement) =>
    focusAtIndex(textarea, initialIndex),
  );
  useLayoutEffect(() => {
    const textarea = ref.current;
    if (!textarea || text === renderedText.current) return;
    const isFirstRender = renderedText.current === undefined;
    const { selectionStart, scrollTop, textLength } = textarea;
    textarea.value = renderedText.current = text;
    if (isFirstRender) return focusInitially(textarea);
    // An assignment moves the caret to the end.
    if (selectionStart < textLength) textarea.setSelectionRange(selectionStart, selectionStart);
    textarea.scrollTop = scrollTop;
  }, [text]);

  return (
    <textarea
      ref={ref}
      aria-label={label}
      spellCheck={text.length <= MAX_SPELLCHECK_LENGTH}
      onInput={(event) => {
        renderedText.current = applyTextareaValue(renderedText.current ?? "", event.currentTarget.value);
        onChange(renderedText.current);
      }}
    />
  );
}

/** Puts the caret at `index`, and scrolls its line to the top of the field. */
function focusAtIndex(textarea: HTMLTextAreaElement, index: number | undefined) {
  const { value } = textarea;
  let scrollTop = 0;
  if (index) {
    // A textarea cannot report a character's position, so measure the height of the text before it.
    textarea.value = value.slice(0, index);
    textarea.classList.add("measuring");
    scrollTop = textarea.scrollHeight - 3 * parseFloat(getComputedStyle(textarea).lineHeight);
    textarea.classList.remove("measuring");
    textarea.value = value;
  }
  const caretIndex = index ?? (textarea.scrollHeight > textarea.clientHeight ? 0 : value.length);
  textarea.setSelectionRange(caretIndex, caretIndex);
  textarea.focus({ preventScroll: true });
  textarea.scrollTop = scrollTop;
}
