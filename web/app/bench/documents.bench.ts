/** Measures search, the Markdown view and the merge at the size limits. */
import type { Page } from "@playwright/test";
import { MAX_CONTENT_BYTES } from "@dibs/client";
import { readdirSync } from "node:fs";
import { readFields, writeDocuments } from "../tests/support/admin.ts";
import { createDocument } from "../tests/support/documents.ts";
import { expect, test } from "../tests/support/fixtures.ts";
import type { Family } from "../tests/support/groups.ts";
import { createRange, generateText } from "./fixtures.ts";
import { reportMetrics, summarizeSamples, waitForEventTime, waitForPaint } from "./measure.ts";

const DOCUMENT_COUNT = 500;
const DOCUMENT_BYTES = 20_000;
/** Terms that are in every document, in one, and in none. */
const QUERIES = ["회의", "DOG quick", "marker0317", "내용 marker0042 fox", "없는말", "marker", "zebra lazy"];

/** Copies one document with direct writes, since each `createDocument` call also counts against a quota. */
async function addDocuments(family: Family) {
  const text = generateText(DOCUMENT_BYTES);
  const { docId } = await createDocument(family, text);
  const [document, summary] = await Promise.all([
    readFields(`documents/${docId}`),
    readFields(`documentSummaries/${docId}`),
  ]);
  for (const indexes of Object.values(
    Object.groupBy(createRange(DOCUMENT_COUNT - 1), (index) => index % 10),
  )) {
    const entries = indexes!.flatMap((index) => [
      [
        `documents/${docId}${index}`,
        { ...document, content: { stringValue: `${text}marker${String(index).padStart(4, "0")}` } },
      ],
      [`documentSummaries/${docId}${index}`, summary],
    ]);
    await writeDocuments(Object.fromEntries(entries));
  }
}

/** Measures the time from the input event until the final results are painted. */
async function measureQuery(page: Page, query: string): Promise<number> {
  const times = [
    waitForEventTime(page, "input"),
    waitForPaint(page, `[role=search]:not(:has(progress)) [data-query="${query}"]:not(:empty)`),
  ];
  await page.getByRole("searchbox").fill(query);
  const [typedAt, paintedAt] = await Promise.all(times);
  return Math.round(paintedAt - typedAt);
}

test("search", async ({ devices, family }) => {
  await addDocuments(family);
  const page = await devices.open(family.dad, family.getPath("documents"));
  await expect(page.locator(".document")).toHaveCount(DOCUMENT_COUNT);
  const downloadMs = await measureQuery(page, "marker0007");
  await expect(page.locator(".document")).toHaveCount(1);
  const warmSamples = [];
  for (const query of [...QUERIES, ...QUERIES, ...QUERIES]) warmSamples.push(await measureQuery(page, query));
  await page.getByRole("searchbox").clear();
  await page.reload();
  await expect(page.locator(".document")).toHaveCount(DOCUMENT_COUNT);
  await reportMetrics("search", {
    inputs: { documentCount: DOCUMENT_COUNT, bytes: DOCUMENT_COUNT * DOCUMENT_BYTES },
    downloadMs,
    afterReloadMs: await measureQuery(page, "marker0007"),
    warm: summarizeSamples(warmSamples),
  });
});

const repeatLines = (createLine: (index: number) => string) =>
  createRange(Math.floor((MAX_CONTENT_BYTES * 0.99) / (Buffer.byteLength(createLine(99_999)) + 1))).map(
    createLine,
  );

test("markdown", async ({ devices, family }) => {
  const texts = {
    prose: generateText(MAX_CONTENT_BYTES * 0.98),
    checklist: repeatLines((index) => `- [ ] **item** ${index}`).join("\n"),
    table: `| a | b |\n|---|---|\n${repeatLines((index) => `| ${index} | free |`).join("\n")}`,
    unclosedMarkers: repeatLines(() => "*a [b ".repeat(600)).join("\n"),
  };
  const page = await devices.open(family.dad, family.getPath("documents"));
  const metrics: Record<string, object> = {};
  for (const [name, text] of Object.entries(texts)) {
    const { path } = await createDocument(family, text);
    await page.goto(path, { waitUntil: "commit" });
    const formattedAt = await waitForPaint(page, ".document-content > div > *");
    metrics[name] = await page.evaluate(async (formattedAt) => {
      const durations = [0];
      new PerformanceObserver((list) =>
        durations.push(...list.getEntries().map(({ duration }) => duration)),
      ).observe({ type: "longtask", buffered: true });
      for (let step = 1; step <= 5; step++) {
        scrollTo(0, (document.body.scrollHeight * step) / 5);
        await new Promise((resolve) => setTimeout(resolve, 400));
      }
      return {
        openMs: Math.round(formattedAt - performance.timeOrigin),
        longestTaskMs: Math.max(...durations),
      };
    }, formattedAt);
  }
  await reportMetrics("markdown", metrics);
});

function createMergeInputs(): Record<string, Record<"base" | "mine" | "theirs", string>> {
  const editLines = (lines: string[], interval: number, offset: number, edit: (line: string) => string) =>
    lines.map((line, index) => (index % interval === offset ? edit(line) : line)).join("\n");
  const createInput = (lines: string[], interval: number, theirOffset: number) => ({
    base: lines.join("\n"),
    mine: editLines(lines, interval, 0, (line) => line.replace("quick", "slow")),
    theirs: editLines(lines, interval, theirOffset, (line) => line.replace("dog", "cat")),
  });
  const lines = repeatLines((index) => `${index}. 회의 내용. The quick fox jumps over the dog.`);
  const diary = repeatLines((index) => ["woke up", "walked the dog", "ate", "slept"][index % 4]);
  return {
    scatteredEdits: createInput(lines, 100, 0),
    identicalLines: createInput(
      repeatLines(() => "the quick dog"),
      20_000,
      7,
    ),
    doubleSpacedDiary: {
      base: diary.join("\n"),
      mine: diary.join("\n\n"),
      theirs: diary.with(1_001, "walked the cat").join("\n"),
    },
    everyLineChanged: createInput(lines, 1, 0),
  };
}

test("merge", async ({ devices }) => {
  const page = await devices.openBlank();
  await page.goto("/");
  const workerFile = readdirSync(new URL("../dist-emulator/assets", import.meta.url)).find((name) =>
    name.startsWith("text.worker"),
  );
  const metrics: Record<string, object> = {};
  for (const [name, texts] of Object.entries(createMergeInputs())) {
    const input = Object.fromEntries(
      Object.entries(texts).map(([side, content]) => [side, { title: "Title", content }]),
    );
    metrics[name] = await page.evaluate(
      async ({ url, input }) => {
        const startedAt = performance.now();
        const worker = new Worker(url, { type: "module" });
        worker.postMessage({ name: "mergeDocument", input });
        const { data } = await new Promise<MessageEvent>((resolve) => (worker.onmessage = resolve));
        worker.terminate();
        const conflictCount = data.content.filter((region: unknown) => typeof region !== "string").length;
        return { mergeMs: Math.round(performance.now() - startedAt), conflictCount };
      },
      { url: `/assets/${workerFile}`, input },
    );
  }
  await reportMetrics("merge", metrics);
});
