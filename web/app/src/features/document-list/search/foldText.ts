/** Letters that Unicode does not decompose into a base letter and an accent. */
const REPLACEMENTS: Partial<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "’": "'",
  "‘": "'",
};
const FOLDED_CHARACTER = new RegExp(
  `[\\u0300-\\u036f]|[\\p{Default_Ignorable_Code_Point}${Object.keys(REPLACEMENTS).join("")}]`,
  "gu",
);

/**
 * Removes case, accents, width variants and invisible characters. Hangul is composed into syllables, so that
 * 가 does not match the start of 강.
 */
export function foldText(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll(FOLDED_CHARACTER, (character) => REPLACEMENTS[character] ?? "")
    .normalize("NFC");
}

/** Returns the offset in `text` that corresponds to `foldedOffset` in `foldText(text)`. */
export function findSourceOffset(text: string, foldedOffset: number): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    // A prefix that ends inside a surrogate pair is extended to the whole character.
    const end = (text.codePointAt(middle - 1) ?? 0) > 0xffff ? middle + 1 : middle;
    if (foldText(text.slice(0, end)).length <= foldedOffset) low = middle;
    else high = middle - 1;
  }
  return low;
}
