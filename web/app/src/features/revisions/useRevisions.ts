import type { DocumentText, RevisionPage, RevisionSummary } from "@dibs/client";
import { useState } from "react";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";

const MAX_CACHED_TEXTS = 8;

export type LoadRevision = (version: number) => Promise<DocumentText>;

/** Lists all kept revisions, newest first, and again whenever `currentVersion` changes. */
export function useRevisions(docId: string, currentVersion: number) {
  const { call } = useAccount();
  return useAsyncResult(String(currentVersion), async () => {
    const revisions: RevisionSummary[] = [];
    let cursor: string | null = null;
    do {
      const page: RevisionPage = await call("listRevisions", { docId, cursor });
      revisions.push(...page.revisions);
      cursor = page.cursor;
    } while (cursor);
    return revisions;
  });
}

/** Returns a loader that keeps the most recent texts, since neighbouring comparisons share one. */
export function useRevisionLoader(docId: string): LoadRevision {
  const { call } = useAccount();
  return useState((): LoadRevision => {
    const texts = new Map<number, DocumentText>();
    return async (version) => {
      const text = texts.get(version) ?? (await call("getRevision", { docId, version }));
      texts.set(version, text);
      for (const oldVersion of [...texts.keys()].slice(0, -MAX_CACHED_TEXTS)) texts.delete(oldVersion);
      return text;
    };
  })[0];
}
