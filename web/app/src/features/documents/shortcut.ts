type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** Matches Ctrl/⌘-S by its letter, as on Dvorak. A layout with no Latin letters, such as Korean, goes by position. */
export function isSaveShortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): boolean {
  if (!(ctrlKey || metaKey) || altKey || shiftKey) return false;
  return /^[ -~]$/.test(key) ? key.toLowerCase() === "s" : code === "KeyS";
}
