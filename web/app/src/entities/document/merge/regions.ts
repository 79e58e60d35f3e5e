/** The result of a merge: a sequence of merged text and conflicts. */

/** The texts between which the user chooses. */
export interface MergeConflict {
  mine: string;
  theirs: string;
  /** A text with both sides' changes. Absent if none could be computed. */
  both?: string;
}

export type Resolution = keyof MergeConflict;
export type MergeRegion = string | MergeConflict;

export function isConflict(region: MergeRegion): region is MergeConflict {
  return typeof region !== "string";
}

/** Creates a conflict. If one side is empty, `both` defaults to the other, so that no text is lost. */
export function createConflict(mine: string, theirs: string, both?: string): MergeConflict {
  return { mine, theirs, both: both ?? (mine && theirs ? undefined : mine + theirs) };
}

/** Returns the resolutions of `conflict` that give different texts. */
export function listResolutions({ mine, theirs, both }: MergeConflict): Resolution[] {
  return [undefined, mine, theirs].includes(both) ? ["mine", "theirs"] : ["mine", "theirs", "both"];
}

/** Returns the text of `regions` with every conflict resolved as `resolution`, which each must have. */
export function joinRegions(regions: MergeRegion[], resolution: Resolution): string {
  return regions.map((region) => (isConflict(region) ? region[resolution] : region)).join("");
}

/** Replaces `regions` with one conflict whose choices all contain the merged text. */
export function combineConflicts(regions: MergeRegion[]): MergeConflict {
  const hasBoth = regions.every((region) => !isConflict(region) || region.both !== undefined);
  return createConflict(
    joinRegions(regions, "mine"),
    joinRegions(regions, "theirs"),
    hasBoth ? joinRegions(regions, "both") : undefined,
  );
}

/** Joins consecutive texts and consecutive conflicts, and drops empty texts. */
export function coalesceRegions(regions: MergeRegion[]): MergeRegion[] {
  const runs: MergeRegion[][] = [];
  for (const region of regions) {
    if (region === "") continue;
    const run = runs.at(-1);
    if (run && run[0] !== undefined && isConflict(run[0]) === isConflict(region)) run.push(region);
    else runs.push([region]);
  }
  return runs.map((run) => (run.some(isConflict) ? combineConflicts(run) : joinRegions(run, "both")));
}
