import { findSourceOffset, foldText } from "./foldText";

/** A part of a text that ends at white space, so that no search term spans two of them. */
export interface Passage {
  text: string;
  foldedText: string;
}

const PASSAGE = /[^]{1,500}\S*/g;
const SNIPPET_LENGTH_BEFORE = 30;
const SNIPPET_LENGTH = 130;

export function splitPassages(text: string): Passage[] {
  return (text.match(PASSAGE) ?? []).map((passage) => ({ text: passage, foldedText: foldText(passage) }));
}

export function parseQuery(query: string): string[] {
  return [...new Set(foldText(query).match(/\S+/g))];
}

/**
 * Returns the documents that contain every term, in the title or the body. Those with more terms in the
 * title come first, and otherwise the order is kept.
 */
export function searchDocuments<Summary extends { title: string }>(
  summaries: Summary[],
  terms: string[],
  getPassages: (summary: Summary) => Passage[] | undefined,
): Summary[] {
  const matches = summaries.flatMap((summary) => {
    const foldedTitle = foldText(summary.title);
    const bodyTerms = terms.filter((term) => !foldedTitle.includes(term));
    const isInBody = (term: string) =>
      getPassages(summary)?.some(({ foldedText }) => foldedText.includes(term));
    return bodyTerms.every(isInBody) ? [{ summary, bodyTermCount: bodyTerms.length }] : [];
  });
  return matches.toSorted((a, b) => a.bodyTermCount - b.bodyTermCount).map(({ summary }) => summary);
}

/** Returns one line of text around a match, from the first passage with the most terms. */
export function createSnippet(passages: Passage[], terms: string[]): string | undefined {
  let best = { index: -1, termCount: 0 };
  for (const [index, { foldedText }] of passages.entries()) {
    const termCount = terms.filter((term) => foldedText.includes(term)).length;
    if (termCount > best.termCount) best = { index, termCount };
    if (termCount === terms.length) break;
  }
  const passage = passages[best.index];
  if (!passage) return undefined;
  const foldedOffsets = terms.map((term) => passage.foldedText.indexOf(term)).filter((offset) => offset >= 0);
  const matchOffset = findSourceOffset(passage.text, Math.min(...foldedOffsets));
  const textBefore = passage.text.slice(0, matchOffset);
  const textAfter = passage.text.slice(matchOffset) + (passages[best.index + 1]?.text ?? "");
  const isStartCut = textBefore.length > SNIPPET_LENGTH_BEFORE;
  // A cut text starts at a word boundary, if there is one.
  const prefix = isStartCut ? textBefore.slice(-SNIPPET_LENGTH_BEFORE).replace(/^\S*\s/, "") : textBefore;
  const snippet = (prefix + textAfter.slice(0, SNIPPET_LENGTH))
    .replaceAll(/\p{Surrogate}/gu, "")
    .replaceAll(/\s+/g, " ")
    .trim();
  return `${isStartCut || best.index > 0 ? "…" : ""}${snippet}${textAfter.length > SNIPPET_LENGTH ? "…" : ""}`;
}

/** Splits a short `text` at the matches of `terms`. The parts with odd indexes are the matches. */
export function splitAtMatches(text: string, terms: string[]): string[] {
  if (terms.length === 0) return [text];
  const foldedText = foldText(text);
  const offsets = [0];
  let offset = 0;
  while (offset < foldedText.length) {
    const length = Math.max(...terms.map((term) => (foldedText.startsWith(term, offset) ? term.length : 0)));
    if (length > 0) offsets.push(findSourceOffset(text, offset), findSourceOffset(text, offset + length));
    offset += length || 1;
  }
  return offsets.map((start, index) => text.slice(start, offsets[index + 1]));
}
