import { type DocumentFields, MAX_NAME_CHARACTERS } from "@dibs/client";
import type { Versions } from "./anchors";
import { createBudget, mergeLines, mergeWords } from "./mergeText";
import { createConflict, isConflict, joinRegions, type MergeRegion } from "./regions";
import type { MergeResult } from "./resolveMerge";
import { isBlank } from "./tokens";

export function mergeDocument({ base, mine, theirs }: Versions<DocumentFields>): MergeResult {
  return {
    title: mergeTitles({ base: base.title, mine: mine.title, theirs: theirs.title }),
    content: mergeLines({ base: base.content, mine: mine.content, theirs: theirs.content }, createBudget()),
  };
}

/** A conflict offers the two whole titles and no combination, which could exceed the length limit. */
function mergeTitles(titles: Versions<string>): MergeRegion {
  if (isBlank(titles.mine)) return titles.theirs;
  const regions = mergeWords(titles, createBudget());
  const title = joinRegions(regions, "both");
  const isValid = !isBlank(title) && [...title].length <= MAX_NAME_CHARACTERS;
  return isValid && !regions.some(isConflict) ? title : createConflict(titles.mine, titles.theirs);
}
