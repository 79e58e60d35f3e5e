/** Merges text by line, and by word within a line that both sides changed. */
import type { WorkBudget } from "./alignments";
import type { Versions } from "./anchors";
import { createLineMetrics } from "./lineMetrics";
import type { Granularity } from "./mergeAligned";
import { mergeTokens } from "./mergeTokens";
import { combineConflicts, createConflict, isConflict, type MergeRegion } from "./regions";
import { isBlank, splitLines, splitWords } from "./tokens";

/** Bounds the time of one merge. Chunks that are reached after it is spent become conflicts. */
const MAX_STEPS = 40_000_000;
/** An insertion next to a longer deletion probably belongs to the deleted text. */
const MAX_TOKENS_DELETED_BESIDE_INSERTION = 6;

export const createBudget = (): WorkBudget => ({ remainingSteps: MAX_STEPS });

function mapVersions<Input, Output>(versions: Versions<Input>, convert: (input: Input) => Output) {
  return { base: convert(versions.base), mine: convert(versions.mine), theirs: convert(versions.theirs) };
}

/** Merges by word. The result has at most one conflict, because many in one sentence cannot be judged apart. */
export function mergeWords(texts: Versions<string>, budget: WorkBudget): MergeRegion[] {
  const joinWords = (mine: string, theirs: string) =>
    /\s$/.test(theirs) || /^\s/.test(mine) ? theirs + mine : `${theirs} ${mine}`;
  const regions = mergeTokens(mapVersions(texts, splitWords), {
    budget,
    getDistance: (base, side) => (isBlank(base) === isBlank(side) ? 0.5 : 1),
    getWeight: () => 0,
    splitText: splitWords,
    mergeToken: (_, mine, theirs) => [createConflict(mine, theirs, joinWords(mine, theirs))],
    joinInsertions(mine, theirs) {
      const sharedCount = mine.findIndex((token, index) => token !== theirs[index]);
      return joinWords(mine.slice(Math.max(0, sharedCount)).join(""), theirs.join(""));
    },
    blocksAdjacentInsertion: (tokens) =>
      tokens.length > MAX_TOKENS_DELETED_BESIDE_INSERTION || tokens.includes("\n"),
  });
  const start = regions.findIndex(isConflict);
  if (start < 0) return regions;
  const end = regions.findLastIndex(isConflict) + 1;
  return regions.toSpliced(start, end - start, combineConflicts(regions.slice(start, end)));
}

/** The regions use LF, and end with one more LF than the texts. */
export function mergeLines(texts: Versions<string>, budget: WorkBudget): MergeRegion[] {
  const { isEditOf, ...metrics } = createLineMetrics(budget);
  const joinInsertions: Granularity["joinInsertions"] = (mine, theirs) => {
    const theirLines = new Set(theirs);
    return [...theirs, ...mine.filter((line) => isBlank(line) || !theirLines.has(line))].join("");
  };
  return mergeTokens(mapVersions(texts, splitLines), {
    ...metrics,
    splitText: splitLines,
    mergeToken(base, mine, theirs) {
      const lineConflict = [createConflict(mine, theirs, theirs + mine)];
      if (!isEditOf(base, mine) || !isEditOf(base, theirs)) return lineConflict;
      const regions = mergeWords({ base, mine, theirs }, budget);
      return isBlank(base) && regions.some(isConflict) ? lineConflict : regions;
    },
    joinInsertions,
    blocksAdjacentInsertion: () => false,
    finer: {
      isRequired: ({ base, mine, theirs }) => isReflowed(base, mine) || isReflowed(base, theirs),
      mergeChunk: (chunk) =>
        mergeWords(
          mapVersions(chunk, (lines) => lines.join("")),
          budget,
        ),
    },
  });
}

/** Whether `side` splits a line of `base`, or joins two, and has no other change. */
function isReflowed(base: string[], side: string[]): boolean {
  const removeSpaces = (lines: string[]) => lines.join("").replaceAll(/\s/g, "");
  const countVisibleLines = (lines: string[]) => lines.filter((line) => !isBlank(line)).length;
  return countVisibleLines(base) !== countVisibleLines(side) && removeSpaces(base) === removeSpaces(side);
}
