const CARRIAGE_RETURN = 13;
const LINE_FEED = 10;

/** Returns `text` as a textarea's `value` has it: with every line ending as LF. */
export function normalizeLineEndings(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/**
 * Returns `text` with the edit that turned its normalized form into `value`. The line endings outside the
 * edit are kept, and new ones are like the first in `text`.
 */
export function applyTextareaValue(text: string, value: string): string {
  if (!text.includes("\r")) return value;
  const isCrlfAt = (index: number) =>
    text.charCodeAt(index) === CARRIAGE_RETURN && text.charCodeAt(index + 1) === LINE_FEED;
  const isMatch = (textIndex: number, valueIndex: number) => {
    const code = text.charCodeAt(textIndex);
    return (code === CARRIAGE_RETURN ? LINE_FEED : code) === value.charCodeAt(valueIndex);
  };
  let [textStart, valueStart, textEnd, valueEnd] = [0, 0, text.length, value.length];
  for (; isMatch(textStart, valueStart); valueStart++) textStart += isCrlfAt(textStart) ? 2 : 1;
  for (; textStart < textEnd && valueStart < valueEnd && isMatch(textEnd - 1, valueEnd - 1); valueEnd--)
    textEnd -= isCrlfAt(textEnd - 2) ? 2 : 1;
  const lineEnding = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const result =
    text.slice(0, textStart) +
    value.slice(valueStart, valueEnd).replaceAll("\n", lineEnding) +
    text.slice(textEnd);
  // In mixed text, an edit can put a lone CR next to an LF, which would join two line endings into one.
  return normalizeLineEndings(result) === value ? result : value;
}
