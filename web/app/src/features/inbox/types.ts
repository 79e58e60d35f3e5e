import type { Notice } from "@dibs/client";

/** A document of `users/{uid}/notifications`. */
export interface InboxEntry extends Notice {
  id: string;
  createdAt: number;
  read: boolean;
  /** The group's name when the entry was delivered. Absent in format 1. */
  groupName?: string | null;
}
