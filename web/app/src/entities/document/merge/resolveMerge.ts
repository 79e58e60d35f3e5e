import type { DocumentFields } from "@dibs/client";
import { isConflict, joinRegions, type MergeConflict, type MergeRegion, type Resolution } from "./regions";

export interface MergeResult {
  title: MergeRegion;
  /** Uses LF, and ends with one more LF than the document. */
  content: MergeRegion[];
}

export function listConflicts({ title, content }: MergeResult): MergeConflict[] {
  return [title, ...content].filter(isConflict);
}

/** Returns the merged document, with the line endings of `savedContent`. Every conflict needs a resolution. */
export function resolveMerge(
  { title, content }: MergeResult,
  resolutions: ReadonlyMap<MergeConflict, Resolution>,
  savedContent: string,
): DocumentFields {
  const resolveRegion = (region: MergeRegion) => {
    if (!isConflict(region)) return region;
    const resolution = resolutions.get(region);
    if (!resolution) throw new Error("resolutions must have an entry for every conflict.");
    return joinRegions([region], resolution);
  };
  const text = content.map(resolveRegion).join("").replace(/\n$/, "");
  return { title: resolveRegion(title), content: copyLineEndings(savedContent, text) };
}

/** Gives each line of `text` the ending that it has in `source`, and a new line the ending of the one before. */
function copyLineEndings(source: string, text: string): string {
  if (!source.includes("\r")) return text;
  const sourceLines = [...source.matchAll(/(?<=^|[\r\n])([^\r\n]*)(\r\n?|\n)/g)];
  const matchesByLine = Map.groupBy(sourceLines.toReversed(), ([, line]) => line);
  let ending = sourceLines[0]?.[2];
  return text.replaceAll(/(?<=^|\n)([^\n]*)\n/g, (_, line: string) => {
    ending = matchesByLine.get(line)?.pop()?.[2] ?? ending;
    return `${line}${ending}`;
  });
}
