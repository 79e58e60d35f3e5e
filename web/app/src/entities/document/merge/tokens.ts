/** Splits text into the tokens that are compared. Joining the tokens gives the text again. */

/** A number with separators (`09:30`, `1.5`), a word, an emoji sequence, a run of spaces, or one character. */
const WORD_TOKEN =
  /(?:[\p{L}\p{N}\p{M}]|(?<=\d)[.,:/-](?=\d)|(?<=\p{L})['’](?=\p{L}))+|\p{RI}{2}|\p{ExtPict}(?:\p{EMod}|\ufe0f|\u200d\p{ExtPict})*|[^\S\n]+|[^]/gu;

export function splitWords(text: string): string[] {
  return text.match(WORD_TOKEN) ?? [];
}

/**
 * Terminates every line with LF, whatever its line ending, so that appending a line does not modify the
 * previous last line. The joined result therefore has one more LF than `text`.
 */
export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => `${line}\n`);
}

export function isBlank(token: string): boolean {
  return token.trim() === "";
}

/** Returns the index of each token that is not blank and occurs exactly once. */
export function indexUniqueTokens(tokens: string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  const repeatedTokens = new Set<string>();
  for (const [index, token] of tokens.entries()) {
    if (indexes.has(token)) repeatedTokens.add(token);
    else if (!isBlank(token)) indexes.set(token, index);
  }
  for (const token of repeatedTokens) indexes.delete(token);
  return indexes;
}

export function hasRepeatedTokens(tokens: string[]): boolean {
  const visibleTokens = tokens.filter((token) => !isBlank(token));
  return new Set(visibleTokens).size < visibleTokens.length;
}

export function areEqual(first: string[] | Int32Array, second: string[] | Int32Array): boolean {
  return (
    first.length === second.length && first.every((token: unknown, index: number) => token === second[index])
  );
}
