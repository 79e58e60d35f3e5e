import { expect, test } from "vitest";
import { createFileNamer, toFileStem } from "../../src/entities/group/fileNames.ts";
import { parseInviteCode } from "../../src/features/groups/parseInviteCode.ts";

const CODE = "a2nxscnx7qqkjry2fkgp6asi";

test.each([
  CODE,
  ` ${CODE.toUpperCase()}\r\n`,
  `${CODE.slice(0, 10)} ${CODE.slice(10)}`,
  `https://abcdefghijklmnopqrstuvwxyz.example/join#${CODE}.`,
  `Come and join our family group here (https://dibs.example/join?from=chat#${CODE}), #1 dog`,
  `https://dibs.example/join%23${CODE}로 들어와`,
])("the invite code is found in %j", (text) => expect(parseInviteCode(text)).toBe(CODE));

test("a truncated link has no invite code", () => {
  expect(parseInviteCode(`https://dibs.example/join#${CODE.slice(0, -1)}`)).toBeUndefined();
});

test.each([
  ["../../etc/passwd", "etc passwd"],
  ["C:\\plans\\a|b?", "C plans a b"],
  ["nul", "_nul"],
  ["COM1.txt", "_COM1.txt"],
  [".hidden. ", "hidden"],
  ["???", "_"],
  ["a\u202Egpj.exe", "a gpj.exe"],
  ["한".repeat(200), "한".repeat(22)],
  ["🐶".repeat(100), "🐶".repeat(50)],
])("the title %j has a safe file name", (title, expectedStem) =>
  expect(toFileStem(title)).toBe(expectedStem),
);

test("titles that a file system would confuse get distinct file names", () => {
  const titles = ["Plan", "plan", "Plan (2)", "Plan?", "회의", "회의".normalize("NFD")];
  expect(titles.map(createFileNamer("md"))).toEqual([
    "Plan.md",
    "plan (2).md",
    "Plan (2) (2).md",
    "Plan (3).md",
    "회의.md",
    "회의 (2).md",
  ]);
});
