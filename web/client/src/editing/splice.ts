import type { DocumentData } from "./document.js";

/** Keeps a text's first `prefixLength` and last `suffixLength` UTF-16 units, and replaces the rest. */
export type Splice = [prefixLength: number, insertedText: string, suffixLength: number];
export type Splices = Record<string, Splice>;

const MAX_INSERTED_LENGTH = 8192;

/** Returns undefined if a changed field is not a string, or needs more than `MAX_INSERTED_LENGTH` units. */
export function computeSplices(oldFields: object, newFields: object): Splices | undefined {
  const splices: Splices = {};
  for (const [name, newText] of Object.entries(newFields)) {
    const oldText = (oldFields as DocumentData)[name];
    if (oldText === newText) continue;
    if (typeof oldText !== "string" || typeof newText !== "string") return undefined;
    const maxLength = Math.min(oldText.length, newText.length);
    const prefixLength = findMatchLength(
      maxLength,
      (start, end) => oldText.slice(start, end) === newText.slice(start, end),
    );
    const suffixLength = findMatchLength(
      maxLength - prefixLength,
      (start, end) => sliceFromEnd(oldText, start, end) === sliceFromEnd(newText, start, end),
    );
    if (newText.length - prefixLength - suffixLength > MAX_INSERTED_LENGTH) return undefined;
    splices[name] = [prefixLength, newText.slice(prefixLength, newText.length - suffixLength), suffixLength];
  }
  return splices;
}

export function applySplices(fields: object, splices: Splices): object {
  const result = { ...fields } as Record<string, string>;
  for (const [name, [prefixLength, insertedText, suffixLength]] of Object.entries(splices)) {
    const text = result[name] ?? "";
    result[name] = text.slice(0, prefixLength) + insertedText + sliceFromEnd(text, 0, suffixLength);
  }
  return result;
}

/** `slice`, with `start` and `end` counted backwards from the end of `text`. */
function sliceFromEnd(text: string, start: number, end: number): string {
  return text.slice(text.length - end, text.length - start);
}

/** Finds the longest match by binary search, since comparing slices is faster than a loop over characters. */
function findMatchLength(maxLength: number, isMatch: (start: number, end: number) => boolean): number {
  let [low, high] = [0, maxLength];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (isMatch(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
