/** Returns the code in a pasted link, message or code, or undefined if `text` has no complete one. */
export function parseInviteCode(text: string): string | undefined {
  const fragment = text.split(/join\/?(?:\?[^#\s]*)?(?:#|%23)/i).at(-1) ?? "";
  // Chat apps wrap long links, and attach the sentence's punctuation to them.
  return /[a-z2-7]{24}/i.exec(fragment.replace(/\s|%20|\p{Cf}/gu, ""))?.[0].toLowerCase();
}
