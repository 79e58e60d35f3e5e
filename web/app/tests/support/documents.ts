import type { Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import type { Person } from "./accounts.ts";
import { writeDocuments } from "./admin.ts";
import type { Family } from "./groups.ts";
import { getButton } from "./page.ts";

export async function createDocument({ dad, groupId, getPath }: Family, content = "첫 줄", title = "회의록") {
  const { docId } = await dad.call("createDocument", { groupId, title, content });
  return {
    docId,
    path: getPath(`documents/${docId}`),
    /** Acquires the lock as `person`, and returns a function that saves `content` and releases it. */
    async acquireLock(person: Person) {
      const result = await person.call("acquireLock", { docId });
      if (result.status !== "acquired")
        throw new Error(`acquireLock as ${person.name} returned "${result.status}".`);
      const args = { docId, lockId: result.lockId, saveId: randomUUID(), baseVersion: result.version ?? 0 };
      return (content: string) => person.call("saveDocument", { ...args, content });
    },
    /** Sets the lock's timestamps to `ageMs` ago. Moving the server clock would affect concurrent tests. */
    async backdateLock(ageMs: number) {
      const timestamp = { timestampValue: new Date(Date.now() - ageMs).toISOString() };
      const fields = { editingAt: timestamp, editingSince: timestamp };
      await writeDocuments({ [`documents/${docId}`]: fields, [`documentSummaries/${docId}`]: fields });
    },
  };
}

export const getEditor = (page: Page) => page.getByRole("textbox", { name: "내용" });

export async function startEditing(page: Page) {
  await getButton(page, "✏️ 편집").click();
  await getEditor(page).waitFor();
}

/** Counts the drafts in the device's IndexedDB, whether or not a screen offers them. */
export function countStoredDrafts(page: Page): Promise<number> {
  return page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        const openRequest = indexedDB.open("dibs");
        openRequest.onsuccess = () => {
          const countRequest = openRequest.result.transaction("drafts").objectStore("drafts").count();
          countRequest.onsuccess = () => resolve(countRequest.result);
          openRequest.result.close();
        };
      }),
  );
}
