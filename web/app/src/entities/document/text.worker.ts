/** Runs one merge or comparison off the UI thread. `runInWorker` is its only caller. */
import type { DocumentFields } from "@dibs/client";
import { compareTexts, compareWords } from "./compareTexts";
import { mergeDocument } from "./merge/mergeDocument";

const operations = {
  mergeDocument,
  compareDocuments: ({ before, after }: { before: DocumentFields; after: DocumentFields }) => ({
    title: before.title === after.title ? undefined : compareWords(before.title, after.title),
    content: compareTexts(before.content, after.content),
  }),
};

export type WorkerOperations = typeof operations;

addEventListener("message", ({ data }: MessageEvent<{ name: keyof WorkerOperations; input: never }>) =>
  postMessage(operations[data.name](data.input)),
);
