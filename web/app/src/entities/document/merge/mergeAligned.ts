/** Merges a chunk token by token, under one alignment for each side. */
import { type Alignment, DELETED, type TokenMetrics } from "./alignments";
import type { Chunk } from "./anchors";
import { coalesceRegions, createConflict, isConflict, type MergeRegion } from "./regions";
import { areEqual, isBlank } from "./tokens";

/** What differs between a merge of lines and a merge of words. */
export interface Granularity extends TokenMetrics {
  splitText: (text: string) => string[];
  /** Merges a token that both sides replaced, differently. */
  mergeToken: (base: string, mine: string, theirs: string) => MergeRegion[];
  /** Returns the text that keeps both sides' insertions at one position. */
  joinInsertions: (mine: string[], theirs: string[]) => string;
  /** Whether the deletion of `tokens` conflicts with an insertion directly before or after them. */
  blocksAdjacentInsertion: (tokens: string[]) => boolean;
  /** A merge of smaller tokens, for a chunk that requires it or that is too costly to align. */
  finer?: { isRequired: (chunk: Chunk) => boolean; mergeChunk: (chunk: Chunk) => MergeRegion[] };
}

/** What one side did at each base index. */
interface SideEdits {
  /** The text that each base token became. It is empty if the token was deleted. */
  tokens: string[];
  insertions: Alignment["insertions"];
  /** The half-open ranges of consecutive deleted tokens. */
  deletions: { start: number; end: number }[];
}

function listEdits(side: string[], { sideIndexes, insertions }: Alignment): SideEdits {
  const deletions: SideEdits["deletions"] = [];
  for (const [index, sideIndex] of sideIndexes.entries()) {
    if (sideIndex !== DELETED) continue;
    const previous = deletions.at(-1);
    if (previous?.end === index) previous.end++;
    else deletions.push({ start: index, end: index + 1 });
  }
  return { tokens: Array.from(sideIndexes, (sideIndex) => side[sideIndex] ?? ""), insertions, deletions };
}

export function mergeAligned(
  chunk: Chunk,
  myAlignment: Alignment,
  theirAlignment: Alignment,
  granularity: Granularity,
): MergeRegion[] {
  const { base } = chunk;
  const mine = listEdits(chunk.mine, myAlignment);
  const theirs = listEdits(chunk.theirs, theirAlignment);
  if (repeatsReplacement(base, mine, theirs) || repeatsReplacement(base, theirs, mine))
    return [
      createConflict(
        chunk.mine.join(""),
        chunk.theirs.join(""),
        granularity.joinInsertions(chunk.mine, chunk.theirs),
      ),
    ];

  // Slot `2 * i` is the insertion before base token `i`, and slot `2 * i + 1` is that token.
  const getSlotTokens = (edits: SideEdits, slot: number) =>
    slot % 2 ? [edits.tokens[slot >> 1] ?? ""] : (edits.insertions.get(slot >> 1) ?? []);
  const slots = Array.from({ length: 2 * base.length + 1 }, (_, slot) => {
    const [myTokens, theirTokens] = [getSlotTokens(mine, slot), getSlotTokens(theirs, slot)];
    return slot % 2
      ? mergeToken(base[slot >> 1] ?? "", myTokens.join(""), theirTokens.join(""), granularity)
      : [mergeInsertions(myTokens, theirTokens, granularity)];
  });

  // A deleted range that the other side also changed is one conflict, so that it can be kept whole.
  for (const [deleter, other] of [
    [mine, theirs],
    [theirs, mine],
  ] as const) {
    for (const { start, end } of deleter.deletions) {
      const margin = granularity.blocksAdjacentInsertion(base.slice(start, end)) ? 1 : 0;
      const firstSlot = 2 * start + 1 - margin;
      const rangeSlots = slots.slice(firstSlot, 2 * end + margin);
      const hasOtherInsertion = (slot: number) =>
        slot % 2 === 0 && !deleter.insertions.has(slot >> 1) && !getSlotTokens(other, slot).every(isBlank);
      if (
        !rangeSlots.some(
          (regions, offset) => regions.some(isConflict) || hasOtherInsertion(firstSlot + offset),
        )
      )
        continue;
      for (const [offset, [region]] of rangeSlots.entries()) {
        const slot = firstSlot + offset;
        if (typeof region !== "string") continue;
        slots[slot] = [
          {
            mine: getSlotTokens(mine, slot).join(""),
            theirs: getSlotTokens(theirs, slot).join(""),
            both: region,
          },
        ];
      }
    }
  }
  return coalesceRegions(slots.flat());
}

/** Whether `inserter` inserted a token next to a base token that `replacer` replaced with the same text. */
function repeatsReplacement(base: string[], inserter: SideEdits, replacer: SideEdits): boolean {
  return [...inserter.insertions].some(([index, tokens]) =>
    [index - 1, index].some((neighborIndex) => {
      const replacement = replacer.tokens[neighborIndex] ?? "";
      const isOwnChange = ![base[neighborIndex], inserter.tokens[neighborIndex]].includes(replacement);
      return isOwnChange && !isBlank(replacement) && tokens.includes(replacement);
    }),
  );
}

function mergeToken(base: string, mine: string, theirs: string, granularity: Granularity): MergeRegion[] {
  if (mine === base) return [theirs];
  if (theirs === base || theirs === mine) return [mine];
  return mine && theirs ? granularity.mergeToken(base, mine, theirs) : [createConflict(mine, theirs)];
}

function mergeInsertions(mine: string[], theirs: string[], granularity: Granularity): MergeRegion {
  const [shorter, longer] = mine.length < theirs.length ? [mine, theirs] : [theirs, mine];
  // One side continued the other's text, as when a draft is continued on a second device.
  const isContinued = !shorter.every(isBlank) && areEqual(shorter, longer.slice(0, shorter.length));
  if (shorter.length === 0 || isContinued || areEqual(mine, theirs)) return longer.join("");
  return createConflict(mine.join(""), theirs.join(""), granularity.joinInsertions(mine, theirs));
}
