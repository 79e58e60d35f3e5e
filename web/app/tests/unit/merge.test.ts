import { MAX_NAME_CHARACTERS } from "@dibs/client";
import { describe, expect, test } from "vitest";
import { mergeDocument } from "../../src/entities/document/merge/mergeDocument.ts";
import type { Resolution } from "../../src/entities/document/merge/regions.ts";
import { listConflicts, resolveMerge } from "../../src/entities/document/merge/resolveMerge.ts";

/** Returns the conflicts, and a function that resolves them all in the same way. */
function mergeField(field: "title" | "content", base: string, mine: string, theirs: string) {
  const createFields = (text: string) => ({ title: "Title", content: "", [field]: text });
  const result = mergeDocument({
    base: createFields(base),
    mine: createFields(mine),
    theirs: createFields(theirs),
  });
  const conflicts = listConflicts(result);
  const resolveAll = (resolution: Resolution) =>
    resolveMerge(result, new Map(conflicts.map((conflict) => [conflict, resolution])), theirs)[field];
  return { conflicts, resolveAll };
}

function expectCleanMerge(base: string, mine: string, theirs: string, expected: string) {
  const { conflicts, resolveAll } = mergeField("content", base, mine, theirs);
  expect(conflicts).toEqual([]);
  expect(resolveAll("both")).toBe(expected);
}

test.each([
  ["distant lines", "a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"],
  ["adjacent lines", "a\nb", "A\nb", "a\nB", "A\nB"],
  ["the same change", "a", "b", "b", "b"],
  ["a deletion and an addition", "a\nb\nc", "b\nc", "a\nb\nc\nd", "b\nc\nd"],
  [
    "an edit and a line below it",
    "- bread\n- jam",
    "- bread\n- butter\n- jam",
    "- bread x2\n- jam",
    "- bread x2\n- butter\n- jam",
  ],
  [
    "an edit and the deletion of the next line",
    "one\ntwo\nthree",
    "one!\ntwo\nthree",
    "one\nthree",
    "one!\nthree",
  ],
  [
    "two words of a paragraph",
    "Meet at 09:30 on Monday.",
    "Meet at 10:30 on Monday.",
    "Meet at 09:30 on Friday.",
    "Meet at 10:30 on Friday.",
  ],
  ["adjacent Korean words", "내일 아침 약", "모레 아침 약", "내일 저녁 약", "모레 저녁 약"],
  ["a tick and a rewording", "- [ ] milk", "- [x] milk", "- [ ] oat milk", "- [x] oat milk"],
  [
    "two of five identical lines",
    "Rota\nfree\nfree\nfree\nfree\nfree",
    "Rota\nMum\nfree\nfree\nfree\nfree",
    "Rota\nfree\nfree\nDad\nfree\nfree",
    "Rota\nMum\nfree\nDad\nfree\nfree",
  ],
  ["blank lines and spaces", "a\n\n b \n", "A\n\n b \n", "a\n\n b \n\n", "A\n\n b \n\n"],
  [
    "a split paragraph and a word in it",
    "We leave. You stay home.",
    "We leave.\nYou stay home.",
    "We leave. You stay here.",
    "We leave.\nYou stay here.",
  ],
  ["a draft and its continuation", "a", "a\nb c\nd", "a\nb c", "a\nb c\nd"],
  ["a sentence and its continuation", "Buy", "Buy eggs and ham", "Buy eggs", "Buy eggs and ham"],
  ["a move and an edit of another line", "a\nb\nc\nd", "b\nc\nd\na", "a\nb\nc c\nd", "b\nc c\nd\na"],
  [
    "a new paragraph and an edit of the next",
    "A\n\nbuy milk\n\nZ",
    "A\n\nbuy eggs\n\nbuy milk\nZ",
    "A\n\nbuy milk now\n\nZ",
    "A\n\nbuy eggs\n\nbuy milk now\nZ",
  ],
])("%s merge without a question, whichever side made which", (_, base, mine, theirs, expected) => {
  expectCleanMerge(base, mine, theirs, expected);
  expectCleanMerge(base, theirs, mine, expected);
});

test.each([
  ["CRLF", "a\r\nb\r\nc", "A\nb\nc\nd", "a\r\nB\r\nc", "A\r\nB\r\nc\r\nd"],
  ["mixed", "a\r\n\nb\r\n\r\nc\n", "a\n\nb\n\nC\n", "A\r\n\nb\r\n\r\nc\n", "A\r\n\nb\r\n\r\nC\r\n"],
])("the result keeps the saved version's %s line endings", (_, base, mine, theirs, expected) =>
  expectCleanMerge(base, mine, theirs, expected),
);

test.each([
  ["the same word", "take 1 tablet", "take 2 tablet", "take 3 tablet"],
  ["two parts of one number", "at 09:30", "at 10:30", "at 09:45"],
  ["a deletion and an edit of one line", "a\nb\nc", "a\nc", "a\nb x2\nc"],
  ["a replacement and a tick of one item", "- [ ] milk", "- [ ] eggs", "- [x] milk"],
  ["two insertions at one position", "a", "a\nb", "a\nc"],
  ["an insertion into a deleted section", "a\nb\nc\nd", "a\nd", "a\nb\nnew\nc\nd"],
  ["a deletion and an edit among identical lines", "x\nx\nx\nx", "x\nx\nx", "x\nDad\nx\nx"],
  ["two moves of one line", "a\nb\nc\nd\ne\nf", "b\nc\na\nd\ne\nf", "b\nc\nd\ne\nf\na"],
  ["a moved section and a deletion inside it", "A\nx\nx\nB\nC\nD", "B\nC\nD\nA\nx\nx", "A\nx\nB\nC\nD"],
  ["a deleted heading and a move past it", "A\nx\ny\nB\nz\ny", "A\nx\ny\nz\ny", "B\nz\nA\nx\ny\ny"],
  ["a move and a deletion of one line", "a\nb\nc\nd", "b\nc\nd\na", "b\nc\nd"],
  ["one new line as a replacement and as an insertion", "a\nb", "a\nnew", "a\nb\nnew"],
])("%s conflict, and choosing one side throughout gives that side's text", (_, base, first, second) => {
  for (const [mine, theirs] of [
    [first, second],
    [second, first],
  ]) {
    const { conflicts, resolveAll } = mergeField("content", base, mine, theirs);
    expect(conflicts).not.toEqual([]);
    expect([resolveAll("mine"), resolveAll("theirs")]).toEqual([mine, theirs]);
  }
});

test("a conflict in a paragraph covers only the overlap, so no choice doubles it or drops another edit", () => {
  const { conflicts, resolveAll } = mergeField(
    "content",
    "We open to 100 teams in May.",
    "They open to 150 teams in May.",
    "We open to 80 teams in June.",
  );
  expect(conflicts).toEqual([{ mine: "150", theirs: "80", both: "80 150" }]);
  expect(resolveAll("mine")).toBe("They open to 150 teams in June.");
});

test("keeping both insertions keeps their shared lines once", () => {
  const { resolveAll } = mergeField("content", "a", "a\nshared\nmine", "a\nshared\ntheirs");
  expect(resolveAll("both")).toBe("a\nshared\ntheirs\nmine");
});

test("keeping both in every conflict loses no line that either side wrote, and doubles none", () => {
  let seed = 1;
  const nextRandom = (upperBound: number) => (seed = (seed * 48_271) % 2_147_483_647) % upperBound;
  const base = ["a", "b", "", "c", "", "d"];
  const editRandomly = (side: string) =>
    base.flatMap((line, index) => [[line], [line], [], [side + index], [line, side + index]][nextRandom(5)]);
  const getAddedLines = (lines: string[]) => lines.filter((line) => !base.includes(line)).sort();
  for (let round = 0; round < 1_000; round++) {
    const [mine, theirs] = [editRandomly("mine"), editRandomly("theirs")];
    const { resolveAll } = mergeField("content", base.join("\n"), mine.join("\n"), theirs.join("\n"));
    expect(getAddedLines(resolveAll("both").split("\n"))).toEqual(getAddedLines([...mine, ...theirs]));
  }
});

describe("titles", () => {
  const half = "x".repeat(MAX_NAME_CHARACTERS / 2);

  test("changes to different words merge", () => {
    expect(mergeField("title", "May plan", "June plan", "May rota").resolveAll("both")).toBe("June rota");
  });

  test.each([
    ["overlap", "old", half + "a", half + "b"],
    ["would be too long together", "plan", `${half} plan`, `plan ${half}`],
  ])("titles that %s are offered whole, with no combination", (_, base, mine, theirs) => {
    expect(mergeField("title", base, mine, theirs).conflicts).toEqual([{ mine, theirs }]);
  });

  test("a blank draft title takes the saved title", () => {
    expect(mergeField("title", "old", " ", "new").resolveAll("mine")).toBe("new");
  });
});

test("a replacement in every line of a long text merges with an edit of one line", { timeout: 0 }, () => {
  const lines = Array.from({ length: 4_000 }, (_, index) => `${index}. The quick fox jumps over the dog.`);
  const [base, edited] = [lines.join("\n"), lines.with(700, lines[700].replace("dog", "cat")).join("\n")];
  expectCleanMerge(base, base.replaceAll("quick", "slow"), edited, edited.replaceAll("quick", "slow"));
});

test("a 20,000-line repetitive diary that one side double-spaced merges with an edit", { timeout: 0 }, () => {
  const lines = Array.from(
    { length: 20_000 },
    (_, index) => ["woke up", "walked", "ate", "slept"][index % 4],
  );
  const editedLines = lines.with(10_001, "walked far");
  expectCleanMerge(lines.join("\n"), lines.join("\n\n"), editedLines.join("\n"), editedLines.join("\n\n"));
});
