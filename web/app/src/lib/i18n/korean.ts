const FINAL_CONSONANTS = 28;

/**
 * Appends the subject particle: 이 after a final consonant, 가 after a vowel, and 님이 after a non-Hangul
 * character.
 */
export function addSubjectParticle(name: string): string {
  const last = name.normalize().at(-1) ?? "";
  if (last < "가" || last > "힣") return `${name}님이`;
  return name + ((last.charCodeAt(0) - "가".charCodeAt(0)) % FINAL_CONSONANTS ? "이" : "가");
}

/** Appends the honorific 님, unless `name` already ends with it. */
export function addHonorific(name: string): string {
  return name.endsWith("님") ? name : `${name}님`;
}
