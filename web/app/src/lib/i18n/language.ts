import { useSyncExternalStore } from "react";

export type Language = "en" | "ko";

const STORAGE_KEY = "dibs.language";
const listeners = new Set<() => void>();

function getPreferredLanguage(): Language {
  const languageTags = [localStorage.getItem(STORAGE_KEY) ?? "", ...navigator.languages];
  return languageTags.map((tag) => tag.slice(0, 2)).find((code) => code === "en" || code === "ko") ?? "en";
}

let currentLanguage = getPreferredLanguage();
document.documentElement.lang = currentLanguage;

export function setLanguage(language: Language): void {
  localStorage.setItem(STORAGE_KEY, language);
  document.documentElement.lang = currentLanguage = language;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLanguage(): Language {
  return useSyncExternalStore(subscribe, () => currentLanguage);
}

/** Returns a hook that selects the current language's messages. `ko` must have the same type as `en`. */
export function defineMessages<Messages>(messages: { en: Messages; ko: NoInfer<Messages> }): () => Messages {
  return function useMessages() {
    return messages[useLanguage()];
  };
}
