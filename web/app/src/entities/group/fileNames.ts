// Leaves room for a suffix and an extension within the 255 bytes that file systems allow, even after macOS
// decomposes each Hangul syllable into three code points.
const MAX_STEM_BYTES = 200;
const UNSAFE_CHARACTERS = /[\\/:*?"<>|\p{Cc}\p{Bidi_Control}\s]+/gu;
const WINDOWS_DEVICE_NAME = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;

/** Converts `title` to one path segment that Windows, macOS and Linux accept and do not hide. */
export function toFileStem(title: string): string {
  const encoder = new TextEncoder();
  let stem = "";
  for (const character of title
    .normalize()
    .replace(UNSAFE_CHARACTERS, " ")
    .replace(/^[. ]+/, "")) {
    if (encoder.encode((stem + character).normalize("NFD")).length > MAX_STEM_BYTES) break;
    stem += character;
  }
  stem = stem.replace(/[. ]+$/, "");
  return !stem || WINDOWS_DEVICE_NAME.test(stem) ? `_${stem}` : stem;
}

/** Returns a function that gives each title a file name that is unique on a case-insensitive file system. */
export function createFileNamer(extension: string): (title: string) => string {
  const usedNames = new Set<string>();
  return (title) => {
    const stem = toFileStem(title);
    for (let number = 1; ; number++) {
      const name = `${stem}${number > 1 ? ` (${number})` : ""}.${extension}`;
      const foldedName = name.toUpperCase().toLowerCase();
      if (usedNames.has(foldedName)) continue;
      usedNames.add(foldedName);
      return name;
    }
  };
}
