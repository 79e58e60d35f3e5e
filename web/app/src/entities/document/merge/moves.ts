/** A move is merged as a deletion and an insertion, which loses the other side's change to the moved text. */
import type { Chunk } from "./anchors";
import { indexUniqueTokens, isBlank } from "./tokens";

/** Returns how many more times each token occurs in `side` than in `base`. */
function countChanges(base: string[], side: string[]): Map<string, number> {
  const changes = new Map<string, number>();
  for (const token of side) changes.set(token, (changes.get(token) ?? 0) + 1);
  for (const token of base) changes.set(token, (changes.get(token) ?? 0) - 1);
  return changes;
}

/** Returns the source and the destinations of each move whose source the other side also changed. */
export function findContestedMoves(base: string[], chunks: Chunk[]): Set<Chunk> {
  const uniqueTokens = indexUniqueTokens(base);
  const contestedChunks = new Set<Chunk>();
  for (const [mover, other] of [
    ["mine", "theirs"],
    ["theirs", "mine"],
  ] as const) {
    const moves = chunks.flatMap((chunk) => {
      const otherChanges = countChanges(chunk.base, chunk[other]);
      const [moverGrowth, otherGrowth] = [
        chunk[mover].length - chunk.base.length,
        chunk[other].length - chunk.base.length,
      ];
      return [...countChanges(chunk.base, chunk[mover])].flatMap(([token, change]) => {
        if (change === 0 || isBlank(token)) return [];
        const isRemovedByOther = (otherChanges.get(token) ?? 0) < 0;
        // A repeated token's count also changes by substitution, as when a box is ticked, which is no move.
        const isUnique = uniqueTokens.has(token);
        const isDestination = change > 0 && (isUnique || moverGrowth > 0);
        const isContestedSource =
          change < 0 &&
          (isUnique ? isRemovedByOther || otherGrowth !== 0 : isRemovedByOther && moverGrowth < 0);
        return isDestination || isContestedSource ? [{ token, chunk, isDestination }] : [];
      });
    });
    for (const ends of Map.groupBy(moves, ({ token }) => token).values()) {
      if (ends.some((end) => end.isDestination) && ends.some((end) => !end.isDestination))
        for (const { chunk } of ends) contestedChunks.add(chunk);
    }
  }
  return contestedChunks;
}

/**
 * Whether `mergedTokens` has a unique token of the base more often than the two edits add up to. That happens
 * when one side moved it within `chunk`, and the other side moved, edited or deleted it.
 */
export function hasSurplusToken({ base, mine, theirs }: Chunk, mergedTokens: string[]): boolean {
  const [myChanges, theirChanges] = [countChanges(base, mine), countChanges(base, theirs)];
  const mergedChanges = countChanges(base, mergedTokens);
  return [...indexUniqueTokens(base).keys()].some((token) => {
    const expectedChange = Math.max(-1, (myChanges.get(token) ?? 0) + (theirChanges.get(token) ?? 0));
    return (mergedChanges.get(token) ?? 0) > expectedChange;
  });
}
