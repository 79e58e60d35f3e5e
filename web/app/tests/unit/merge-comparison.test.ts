/** Compares the merge with `git merge-file`. `MERGE_SEED` and `MERGE_PAIR_COUNT` select a larger sample. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { mergeDocument } from "../../src/entities/document/merge/mergeDocument.ts";
import { listConflicts, resolveMerge } from "../../src/entities/document/merge/resolveMerge.ts";
import { type EditPair, generateEditPairs, SCENARIOS } from "../support/editPairs.ts";

const SEED = Number(process.env.MERGE_SEED ?? 1);
const PAIR_COUNT = Number(process.env.MERGE_PAIR_COUNT ?? 60);
const VERSION_NAMES = ["mine", "base", "theirs"] as const;

const directory = mkdtempSync(join(tmpdir(), "dibs-merge-"));
afterAll(() => rmSync(directory, { recursive: true }));

/** Returns undefined for a conflict. */
function mergeWithGit(pair: EditPair): string | undefined {
  for (const name of VERSION_NAMES) writeFileSync(join(directory, name), pair[name]);
  const { status, stdout, error } = spawnSync("git", ["merge-file", "-p", ...VERSION_NAMES], {
    cwd: directory,
  });
  if (error) throw error;
  return status === 0 ? stdout.toString() : undefined;
}

/** Returns undefined for a conflict. */
function mergeWithDibs({ base, mine, theirs }: EditPair): string | undefined {
  const createFields = (content: string) => ({ title: "Title", content });
  const result = mergeDocument({
    base: createFields(base),
    mine: createFields(mine),
    theirs: createFields(theirs),
  });
  return listConflicts(result).length > 0 ? undefined : resolveMerge(result, new Map(), theirs).content;
}

test.for(Object.keys(SCENARIOS))(
  "%s: the merge is never wrong where git is right, and asks less often",
  { timeout: 0 },
  async (scenarioName, { annotate }) => {
    const counts = { dibs: { right: 0, asked: 0, wrong: 0 }, git: { right: 0, asked: 0, wrong: 0 } };
    const regressions = [];
    for (const pair of generateEditPairs(SCENARIOS[scenarioName], SEED, PAIR_COUNT)) {
      const classifyResult = (text?: string) =>
        text === undefined ? "asked" : text === pair.expected ? "right" : "wrong";
      const actual = mergeWithDibs(pair);
      const outcomes = { dibs: classifyResult(actual), git: classifyResult(mergeWithGit(pair)) } as const;
      counts.dibs[outcomes.dibs]++;
      counts.git[outcomes.git]++;
      if (outcomes.dibs === "wrong" && outcomes.git === "right") regressions.push({ ...pair, actual });
    }
    await annotate(JSON.stringify(counts));
    expect(regressions).toEqual([]);
    expect(counts.dibs.asked).toBeLessThan(counts.git.asked);
  },
);
