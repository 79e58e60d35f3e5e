import { expect, test } from "vitest";
import { applyTextareaValue, normalizeLineEndings } from "../../src/features/documents/lineEndings.ts";
import { isSaveShortcut } from "../../src/features/documents/shortcut.ts";

test.each([
  ["a changed word", "a\r\nmilk\r\nb", "a\ntea\nb", "a\r\ntea\r\nb"],
  ["a new line", "a\r\nb", "a\nnew\nb", "a\r\nnew\r\nb"],
  ["a new blank line", "a\r\nb", "a\n\nb", "a\r\n\r\nb"],
  ["joined lines", "a\r\nb\r\nc", "ab\nc", "ab\r\nc"],
  ["a changed word among mixed endings", "a\r\nb\nc\rd\r\n", "a\nb\nC\nd\n", "a\r\nb\nC\rd\r\n"],
])("%s keeps the other line endings", (_, text, value, expected) => {
  expect(applyTextareaValue(text, value)).toBe(expected);
});

test("for every pair of short texts, the result displays as the textarea's value", () => {
  const listTexts = (characters: string[], length: number): string[] =>
    length
      ? ["", ...listTexts(characters, length - 1).flatMap((text) => characters.map((last) => text + last))]
      : [""];
  const values = listTexts(["a", "\n"], 4);
  for (const text of listTexts(["a", "\r", "\n"], 4))
    expect(values.map((value) => normalizeLineEndings(applyTextareaValue(text, value)))).toEqual(values);
});

test.each([
  ["QWERTY S", "s", "KeyS", true],
  ["Caps Lock S", "S", "KeyS", true],
  ["Dvorak S", "s", "Semicolon", true],
  ["Dvorak O", "o", "KeyS", false],
  ["Korean ㄴ", "ㄴ", "KeyS", true],
  ["a key that an IME is processing", "Process", "KeyS", true],
  ["Korean ㅁ", "ㅁ", "KeyA", false],
])("Ctrl with %s (key %s, code %s) saves: %s", (_, key, code, expected) => {
  expect(isSaveShortcut({ key, code, ctrlKey: true })).toBe(expected);
  expect(isSaveShortcut({ key, code })).toBe(false);
});
