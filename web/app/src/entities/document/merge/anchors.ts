/** Finds tokens that neither side changed, and splits a merge at them into independent chunks. */
import { diffArrays } from "diff";
import type { WorkBudget } from "./alignments";
import { indexUniqueTokens, isBlank } from "./tokens";

export interface Versions<Value> {
  base: Value;
  mine: Value;
  theirs: Value;
}

export type Chunk = Versions<string[]>;

/** The indexes of one unchanged token. */
export type Anchor = Versions<number>;

/** The Myers diff takes time and memory proportional to the square of the edit length. */
const MAX_EDIT_LENGTH = 2_000;
const STEPS_PER_DIFFED_TOKEN = 10;

/** Maps indexes of `base` to indexes of `side` along a longest common subsequence of the accepted tokens. */
function matchTokens(base: string[], side: string[], accept: (token: string) => boolean) {
  const baseIndexes = [...base.keys()].filter((index) => accept(base[index] ?? ""));
  const sideIndexes = [...side.keys()].filter((index) => accept(side[index] ?? ""));
  const changes = diffArrays(base.filter(accept), side.filter(accept), { maxEditLength: MAX_EDIT_LENGTH });
  const matches = new Map<number, number>();
  let baseOffset = 0;
  let sideOffset = 0;
  for (const { added, removed, count } of changes ?? []) {
    for (let step = 0; !added && !removed && step < count; step++)
      matches.set(baseIndexes[baseOffset + step] ?? 0, sideIndexes[sideOffset + step] ?? 0);
    if (!added) baseOffset += count;
    if (!removed) sideOffset += count;
  }
  return matches;
}

/** Returns the base tokens that `match` finds in both sides. */
export function intersectMatches(match: (side: "mine" | "theirs") => Map<number, number>): Anchor[] {
  const theirMatches = match("theirs");
  return [...match("mine")].flatMap(([base, mine]) => {
    const theirs = theirMatches.get(base);
    return theirs === undefined ? [] : { base, mine, theirs };
  });
}

/** Anchors on tokens that occur once in each version, which cannot be confused with another occurrence. */
export function findUniqueAnchors(chunk: Chunk): Anchor[] {
  const baseTokens = indexUniqueTokens(chunk.base);
  return intersectMatches((side) => {
    const sideTokens = indexUniqueTokens(chunk[side]);
    return matchTokens(chunk.base, chunk[side], (token) => baseTokens.has(token) && sideTokens.has(token));
  });
}

/** Anchors on repeated tokens too, where a diff from the start and a diff from the end match them equally. */
export function findRepeatedAnchors(chunk: Chunk, budget: WorkBudget): Anchor[] {
  const stepCount = STEPS_PER_DIFFED_TOKEN * (chunk.base.length + chunk.mine.length + chunk.theirs.length);
  if (stepCount > budget.remainingSteps) return [];
  budget.remainingSteps -= stepCount;
  const isVisible = (token: string) => !isBlank(token);
  return intersectMatches((side) => {
    const lastBaseIndex = chunk.base.length - 1;
    const lastSideIndex = chunk[side].length - 1;
    const backward = matchTokens(chunk.base.toReversed(), chunk[side].toReversed(), isVisible);
    return new Map(
      [...matchTokens(chunk.base, chunk[side], isVisible)].filter(
        ([baseIndex, sideIndex]) => backward.get(lastBaseIndex - baseIndex) === lastSideIndex - sideIndex,
      ),
    );
  });
}

/** Returns, in order, the text of each anchor and the non-empty chunks between them. */
export function splitAtAnchors(chunk: Chunk, anchors: Anchor[]): (string | Chunk)[] {
  const end = { base: chunk.base.length, mine: chunk.mine.length, theirs: chunk.theirs.length };
  const parts: (string | Chunk)[] = [];
  let previous = { base: -1, mine: -1, theirs: -1 };
  for (const anchor of [...anchors, end]) {
    const base = chunk.base.slice(previous.base + 1, anchor.base);
    const mine = chunk.mine.slice(previous.mine + 1, anchor.mine);
    const theirs = chunk.theirs.slice(previous.theirs + 1, anchor.theirs);
    if (base.length + mine.length + theirs.length > 0) parts.push({ base, mine, theirs });
    parts.push(chunk.base[anchor.base] ?? "");
    previous = anchor;
  }
  return parts;
}
