/**
 * A three-way merge of token sequences, used for lines and for words.
 *
 * 1. Split at unique tokens that neither side changed. A chunk that only one side changed takes that side.
 * 2. For a chunk that both changed, list each side's plausible alignments, and split again where all agree.
 * 3. Merge under each alignment. Differing results mean that the edits are ambiguous, which is a conflict.
 */
import { type Alignment, listAlignments } from "./alignments";
import {
  type Chunk,
  findRepeatedAnchors,
  findUniqueAnchors,
  intersectMatches,
  splitAtAnchors,
} from "./anchors";
import { type Granularity, mergeAligned } from "./mergeAligned";
import { findContestedMoves, hasSurplusToken } from "./moves";
import { coalesceRegions, combineConflicts, createConflict, isConflict, type MergeRegion } from "./regions";
import { areEqual, hasRepeatedTokens } from "./tokens";

const createChunkConflict = ({ mine, theirs }: Chunk, both?: string) =>
  createConflict(mine.join(""), theirs.join(""), both);

export function mergeTokens(versions: Chunk, granularity: Granularity): MergeRegion[] {
  const parts = splitAtAnchors(versions, findUniqueAnchors(versions));
  const contestedChunks = findContestedMoves(
    versions.base,
    parts.filter((part) => typeof part !== "string"),
  );
  return coalesceRegions(
    parts.flatMap((part) => {
      if (typeof part === "string") return part;
      const { base, mine, theirs } = part;
      const regions = mergeChunk(part, granularity, [base, mine, theirs].some(hasRepeatedTokens));
      const mergedText = regions.map((region) => (isConflict(region) ? "\n" : region)).join("");
      const isContested =
        !areEqual(mine, theirs) &&
        (contestedChunks.has(part) || hasSurplusToken(part, granularity.splitText(mergedText)));
      return isContested ? createChunkConflict(part, combineConflicts(regions).both) : regions;
    }),
  );
}

function mergeChunk(chunk: Chunk, granularity: Granularity, isRepetitive: boolean): MergeRegion[] {
  const { base, mine, theirs } = chunk;
  if (areEqual(mine, base)) return [theirs.join("")];
  if (areEqual(theirs, base) || areEqual(theirs, mine)) return [mine.join("")];

  const { finer } = granularity;
  if (finer?.isRequired(chunk)) return finer.mergeChunk(chunk);

  const myAlignments = listAlignments(base, mine, granularity, isRepetitive);
  const theirAlignments = myAlignments && listAlignments(base, theirs, granularity, isRepetitive);
  const anchors = theirAlignments
    ? intersectMatches((side) =>
        findAgreedMatches(base, chunk[side], side === "mine" ? myAlignments : theirAlignments),
      )
    : findRepeatedAnchors(chunk, granularity.budget);
  if (anchors.length > 0) {
    return splitAtAnchors(chunk, anchors).flatMap((part) =>
      typeof part === "string" ? part : mergeChunk(part, granularity, isRepetitive),
    );
  }
  if (!theirAlignments) return finer?.mergeChunk(chunk) ?? [createChunkConflict(chunk)];

  // Without repeated tokens, alignments differ mainly in which blank separator belongs to an edit. Pairing
  // equal tie-breaks makes both sides choose the same one.
  const results = myAlignments.flatMap((myAlignment, index) =>
    (isRepetitive ? theirAlignments : theirAlignments.slice(index, index + 1)).map((theirAlignment) =>
      mergeAligned(chunk, myAlignment, theirAlignment, granularity),
    ),
  );
  const [firstResult = []] = results;
  if (new Set(results.map((result) => JSON.stringify(result))).size === 1) return firstResult;
  const suggestion = results.find((result) => !result.some(isConflict)) ?? firstResult;
  return [createChunkConflict(chunk, combineConflicts(suggestion).both)];
}

/** Maps each base token that is unchanged, and at the same index, in all `alignments` to that index. */
function findAgreedMatches(base: string[], side: string[], alignments: Alignment[]): Map<number, number> {
  const matches = new Map<number, number>();
  for (const [baseIndex, sideIndex] of alignments[0]?.sideIndexes.entries() ?? []) {
    const isAgreed = alignments.every(({ sideIndexes }) => sideIndexes[baseIndex] === sideIndex);
    if (isAgreed && side[sideIndex] === base[baseIndex]) matches.set(baseIndex, sideIndex);
  }
  return matches;
}
