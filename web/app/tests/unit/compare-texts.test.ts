import { expect, test } from "vitest";
import { compareTexts } from "../../src/entities/document/compareTexts.ts";

const formatHunks = (before: string, after: string) =>
  compareTexts(before, after).map((hunk) =>
    hunk
      .map(({ kind, text }) => ({ added: `{+${text}}`, removed: `{-${text}}`, unchanged: text })[kind])
      .join(""),
  );

test.each([
  ["a changed word", "내일 아침 약", "내일 저녁 약", ["내일 {-아침}{+저녁} 약\n"]],
  ["a changed phrase", "go to old town now", "go to new city now", ["go to {-old town}{+new city} now\n"]],
  ["a first text", "", "a", ["{+a\n}"]],
  ["changed line endings", "a\r\nb", "a\nb", []],
  ["distant changes", "a\n1\n2\n3\n4\n5\nb", "A\n1\n2\n3\n4\n5\nB", ["{-a}{+A}\n1\n2\n", "4\n5\n{-b}{+B}\n"]],
])(
  "the comparison of %s marks only the changed words, with two lines of context",
  (_, before, after, expected) => {
    expect(formatHunks(before, after)).toEqual(expected);
  },
);
