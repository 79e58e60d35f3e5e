import type { Connection } from "@dibs/client";
import type { Language } from "@/lib/i18n/language";

/** The input of a seed function. Each of its calls must use a fixed ID, so that a second run creates nothing. */
export interface SeedContext {
  dad: Connection;
  mom: Connection;
  language: Language;
  timeZone: string;
  groupIds: GroupIds;
}

export type GroupIds = Record<"family" | "team", string>;
export type BaseContext = Omit<SeedContext, "groupIds">;
