/** Compares two texts by line, and by word within the changed lines. */
import { type ArrayChange, diffArrays } from "diff";
import { splitLines, splitWords } from "./merge/tokens";

export interface TextSpan {
  kind: "added" | "removed" | "unchanged";
  text: string;
}

/** Whole lines that contain changes, with `CONTEXT_LINE_COUNT` unchanged lines around them. */
export type Hunk = TextSpan[];

const CONTEXT_LINE_COUNT = 2;
/** For the lines, and again for all words. A range that is not finished by then is shown as replaced whole. */
const TIMEOUT_MS = 1_000;

function diffTokens(before: string[], after: string[], deadline: number): ArrayChange<string>[] {
  return (
    diffArrays(before, after, { timeout: deadline - Date.now() }) ?? [
      { value: before, count: before.length, added: false, removed: true },
      { value: after, count: after.length, added: true, removed: false },
    ]
  );
}

/** A single space between two changes joins them, so that a replaced phrase is one span on each side. */
export function compareWords(before: string, after: string, deadline = Date.now() + TIMEOUT_MS): TextSpan[] {
  const changes = diffTokens(splitWords(before), splitWords(after), deadline);
  const spans: TextSpan[] = [];
  let [removedText, addedText] = ["", ""];
  const flushChange = () => {
    spans.push({ kind: "removed", text: removedText }, { kind: "added", text: addedText });
    removedText = addedText = "";
  };
  for (const [index, { added, removed, value }] of changes.entries()) {
    const text = value.join("");
    const isJoiningSpace = text === " " && index > 0 && index < changes.length - 1;
    if (added || removed || isJoiningSpace) {
      if (!added) removedText += text;
      if (!removed) addedText += text;
    } else {
      flushChange();
      spans.push({ kind: "unchanged", text });
    }
  }
  flushChange();
  return spans.filter(({ text }) => text);
}

/** Differences in line endings are ignored. */
export function compareTexts(before: string, after: string): Hunk[] {
  const changes = diffTokens(
    before ? splitLines(before) : [],
    after ? splitLines(after) : [],
    Date.now() + TIMEOUT_MS,
  );
  const wordDeadline = Date.now() + TIMEOUT_MS;
  const hunks: Hunk[] = [];
  let unchangedLines: string[] = [];
  let [removedText, addedText] = ["", ""];
  const appendContext = (lines: string[]) => hunks.at(-1)?.push({ kind: "unchanged", text: lines.join("") });
  const flushChange = () => {
    if (!removedText && !addedText) return;
    if (hunks.length === 0 || unchangedLines.length > 2 * CONTEXT_LINE_COUNT) {
      appendContext(unchangedLines.slice(0, CONTEXT_LINE_COUNT));
      hunks.push([]);
      appendContext(unchangedLines.slice(-CONTEXT_LINE_COUNT));
    } else appendContext(unchangedLines);
    for (const span of compareWords(removedText, addedText, wordDeadline)) hunks.at(-1)?.push(span);
    [unchangedLines, removedText, addedText] = [[], "", ""];
  };
  for (const { added, removed, value } of changes) {
    if (added) addedText += value.join("");
    else if (removed) removedText += value.join("");
    else {
      flushChange();
      unchangedLines = value;
    }
  }
  flushChange();
  appendContext(unchangedLines.slice(0, CONTEXT_LINE_COUNT));
  return hunks;
}
