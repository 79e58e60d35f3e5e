/** Downloads a group as one ZIP file. This module and fflate are loaded on demand. */
import type { DocumentFields, Group, Task } from "@dibs/client";
import { strToU8, Zip, ZipDeflate } from "fflate";
import { downloadFile } from "@/lib/download";
import type { Account } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { fetchAllDocuments } from "@/services/firestore/queries";
import { fetchCsvPages } from "./fetchCsvPages";
import { createFileNamer, toFileStem } from "./fileNames";
import queries from "./queries.json";

// A document can be 800 kB.
const DOCUMENTS_PER_PAGE = 20;
const TASK_SETTINGS = new Set([
  ...["title", "subject", "instructions", "schedule", "remindAt", "urgent", "minGapMinutes"],
  ...["pausedFrom", "pausedUntil", "assignees", "stock"],
]);

/** Only one page of text is uncompressed at a time. */
export async function downloadArchive(call: Account["call"], group: WithId<Group>): Promise<void> {
  const blobs: Blob[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    blobs.push(new Blob([chunk]));
  });
  async function addFile(name: string, texts: AsyncIterable<string> | string[]): Promise<void> {
    const file = new ZipDeflate(name);
    zip.add(file);
    for await (const text of texts) file.push(strToU8(text));
    file.push(new Uint8Array(), true);
  }

  // First, because a call has a timeout and reports an unreachable server sooner than a query does.
  await addFile(
    "history.csv",
    fetchCsvPages(call, { groupId: group.id, from: "1900-01-01", to: "2999-12-31" }),
  );
  const options = { values: [group.id], limit: DOCUMENTS_PER_PAGE };
  const getFileName = createFileNamer("md");
  const documents = [];
  for await (const { title, content } of fetchAllDocuments<DocumentFields>(queries.documents, options)) {
    const file = `documents/${getFileName(title)}`;
    documents.push({ title, file });
    await addFile(file, [content]);
  }
  const tasks = [];
  for await (const task of fetchAllDocuments<Task>(queries.tasks, options))
    tasks.push(
      Object.fromEntries(Object.entries(task).filter(([name]) => name === "id" || TASK_SETTINGS.has(name))),
    );
  const { name, timeZone, dayStartsAt, members } = group;
  await addFile("group.json", [
    JSON.stringify({ name, timeZone, dayStartsAt, members, tasks, documents }, null, 2),
  ]);
  zip.end();
  downloadFile(`${toFileStem(name)}.zip`, "application/zip", blobs);
}
