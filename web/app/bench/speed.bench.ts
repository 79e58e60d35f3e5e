/**
 * The app's benchmarks. Times are in milliseconds, measured in headless Chromium with a phone viewport, on
 * loopback.
 */
import type { Page } from "@playwright/test";
import { buildApp, measureScriptBytes } from "../tests/support/build.ts";
import { createDocument, startEditing } from "../tests/support/documents.ts";
import { expect, test } from "../tests/support/fixtures.ts";
import { createFamily } from "../tests/support/groups.ts";
import { getButton } from "../tests/support/page.ts";
import { addHistory, addMembers, addTasks, generateText, createRange } from "./fixtures.ts";
import {
  getPercentile,
  reportMetrics,
  startByteCounter,
  summarizeSamples,
  waitForEventTime,
  waitForPaint,
} from "./measure.ts";

const IS_QUICK = Boolean(process.env.BENCH_QUICK);
const TAP_COUNT = IS_QUICK ? 2 : 40;
const KEYSTROKE_COUNT = IS_QUICK ? 5 : 100;
const PAGE_LOAD_COUNT = IS_QUICK ? 1 : 5;

const SIZES = {
  small: { tasks: 3, documents: 5, documentBytes: 1_000, historyDays: 7, members: 2 },
  large: IS_QUICK
    ? { tasks: 8, documents: 8, documentBytes: 20_000, historyDays: 40, members: 3 }
    : { tasks: 200, documents: 500, documentBytes: 700_000, historyDays: 3_650, members: 200 },
};
const LISTED_DOCUMENT_BYTES = 20_000;
// Longer than the listeners take to receive a page load's or a tap's snapshots.
const SETTLE_DELAY_MS = 3_000;

test("the first load", async () => {
  const { firstLoad, all } = measureScriptBytes(buildApp("build"));
  await reportMetrics("javascript", { firstLoadGzipBytes: firstLoad, allGzipBytes: all });
});

for (const [name, size] of Object.entries(SIZES)) {
  test(`${name} inputs`, async ({ devices }) => {
    const family = await createFamily();
    const [task] = await addTasks(family, size.tasks);
    await addHistory(family, task, size.historyDays);
    const listedText = generateText(LISTED_DOCUMENT_BYTES);
    for (const index of createRange(size.documents - 1))
      await createDocument(family, listedText, `문서 ${index}`);
    const document = await createDocument(family, generateText(size.documentBytes));

    const [page, other] = await Promise.all(
      [family.dad, family.mom].map((person) => devices.open(person, family.todayPath)),
    );
    const tap = {
      ...(await measureTaps(page, other, task.taskId)),
      downloadedBytes: await measureTapBytes(page, other, task.taskId),
    };
    const documentList = {
      downloadedBytes: await measureListBytes(page, size.documents),
      contentBytes: (size.documents - 1) * Buffer.byteLength(listedText) + size.documentBytes,
    };
    await page.goto(document.path);
    const editing = await measureEditing(page);
    await other.goto(document.path);
    const handover = await measureHandovers(page, other);
    const bareKeystroke = await measureBareTyping(
      await devices.openBlank(),
      generateText(size.documentBytes),
    );

    await addMembers(family, size.members - 2);
    const screens = {
      today: [family.todayPath, ".task"],
      documents: [family.getPath("documents"), ".document"],
      reader: [document.path, ".document-content > div"],
      history: [family.getPath("history"), ".list .list-item"],
      taskHistory: [family.getPath(`history/${task.taskId}`), ".legend li"],
      report: [family.getPath(`history/report?task=${task.taskId}`), ".dose-table"],
      revisions: [`${document.path}/versions`, ".revision"],
      taskForm: [family.getPath(`tasks/${task.taskId}/edit`), "form"],
      inbox: [family.getPath("inbox"), ".notification-icon"],
      group: [family.getPath("group"), ".list .list-item"],
      settings: [family.getPath("settings"), ".toggle"],
    };
    const pageLoads: Record<string, object> = {};
    for (const [screen, [path, readySelector]] of Object.entries(screens))
      pageLoads[screen] = await measurePageLoad(other, path, readySelector);
    await reportMetrics(name, {
      inputs: size,
      tap,
      documentList,
      editing,
      handover,
      bareKeystroke,
      pageLoads,
    });
  });
}

/** Measures the time from a click until the check is painted, on the same device and on another. */
async function measureTaps(page: Page, other: Page, taskId: string) {
  const card = `[data-task-id="${taskId}"]`;
  const button = `${card} .tap-button[data-race]`;
  const localDelays = [];
  const remoteDelays = [];
  for (let round = 0; round <= TAP_COUNT; round++) {
    for (const devicePage of [page, other])
      await expect(devicePage.locator(`${button}:not(.round-icon)`)).toBeVisible();
    const times = [
      waitForEventTime(page, "click"),
      waitForPaint(page, `${button}.round-icon`),
      waitForPaint(other, `${button}.round-icon`),
    ];
    await page.locator(button).click();
    const [clickedAt, paintedAt, remotePaintedAt] = await Promise.all(times);
    localDelays.push(paintedAt - clickedAt);
    remoteDelays.push(remotePaintedAt - clickedAt);
    await page.locator(`${card} .period-row:has([data-race]) .check-details .button`).click();
    // The notifications of the tap and the undo are delivered before the next round.
    await page.waitForTimeout(250);
  }
  // The first round starts the functions' processes.
  return {
    paint: summarizeSamples(localDelays.slice(1)),
    otherDevice: summarizeSamples(remoteDelays.slice(1)),
  };
}

/** Measures the bytes that `other` receives for one tap. */
async function measureTapBytes(page: Page, other: Page, taskId: string) {
  const button = `[data-task-id="${taskId}"] .tap-button[data-race]`;
  const counter = await startByteCounter(other);
  await other.reload();
  await other.locator(button).waitFor();
  await other.waitForTimeout(SETTLE_DELAY_MS);
  const initialBytes = counter.getBytes();
  await page.locator(button).click();
  await other.locator(`${button}.round-icon`).waitFor();
  await other.waitForTimeout(SETTLE_DELAY_MS);
  await counter.stop();
  return counter.getBytes() - initialBytes;
}

/** Measures the bytes of one page load of the document list. */
async function measureListBytes(page: Page, count: number) {
  const counter = await startByteCounter(page);
  await page.goto(page.url().replace("today", "documents"));
  await expect(page.locator(".document")).toHaveCount(count);
  await counter.stop();
  return counter.getBytes();
}

/** Measures opening the editor, each keystroke, and saving. */
async function measureEditing(page: Page) {
  // Warm up the function processes.
  await getButton(page, "✏️ 편집").click();
  await page.locator(".editor input").fill("회의록 2");
  await getButton(page, "저장").click();
  await page.locator(".document-content").waitFor();
  const opened = [waitForEventTime(page, "click"), waitForPaint(page, "textarea")];
  await getButton(page, "✏️ 편집").click();
  const [clickedAt, paintedAt] = await Promise.all(opened);
  const keystroke = await measureTyping(page);
  const saved = [waitForEventTime(page, "click"), waitForPaint(page, ".document-content")];
  await page.locator(".editor .primary").click();
  const [saveClickedAt, readerPaintedAt] = await Promise.all(saved);
  return {
    openMs: Math.round(paintedAt - clickedAt),
    keystroke,
    saveMs: Math.round(readerPaintedAt - saveClickedAt),
  };
}

/** Measures the time until the holder sees a takeover, and until a closed tab's lock is shown as released. */
async function measureHandovers(owner: Page, holder: Page) {
  await startEditing(holder);
  await getButton(owner, "편집 가져오기").click();
  const takeover = [waitForEventTime(owner, "click"), waitForPaint(holder, ".banner.tone-warn")];
  await getButton(owner.getByRole("dialog"), "편집 가져오기").click();
  const [takenAt, notifiedAt] = await Promise.all(takeover);
  await owner.locator("textarea").waitFor();
  await getButton(holder, "취소").click();
  await holder.locator(".banner.tone-info").waitFor();
  const released = waitForPaint(holder, "main:not(:has(.banner.tone-info))");
  const closedAt = Date.now();
  await owner.close({ runBeforeUnload: true });
  return { takeoverMs: notifiedAt - takenAt, releaseMs: (await released) - closedAt };
}

/** Measures the time from each keystroke in the middle of the text until its frame is painted. */
async function measureTyping(page: Page) {
  await page.locator("textarea").hover();
  const delays = await page.locator("textarea").evaluateHandle((area: HTMLTextAreaElement) => {
    const delays: number[] = [];
    area.focus();
    area.setSelectionRange(area.value.length / 2, area.value.length / 2);
    area.addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() =>
        scheduler.postTask(() => delays.push(performance.now() - timeStamp), { priority: "user-blocking" }),
      ),
    );
    return delays;
  });
  await page.keyboard.type("x".repeat(KEYSTROKE_COUNT), { delay: 80 });
  return summarizeSamples(await delays.jsonValue());
}

/** The baseline: typing in a textarea with the same text and no application code. */
async function measureBareTyping(page: Page, text: string) {
  await page.setContent('<textarea spellcheck="false" style="width: 350px; height: 500px"></textarea>');
  await page
    .locator("textarea")
    .evaluate((area: HTMLTextAreaElement, text) => void (area.value = text), text);
  const keystroke = await measureTyping(page);
  await page.close();
  return keystroke;
}

/** Measures the time from navigation until `readySelector` is painted, with a cold and a warm cache. */
async function measurePageLoad(page: Page, path: string, readySelector: string) {
  const times = [];
  for (let round = 0; round <= PAGE_LOAD_COUNT; round++) {
    await page.goto(path, { waitUntil: "commit" });
    times.push(
      (await waitForPaint(page, readySelector)) - (await page.evaluate(() => performance.timeOrigin)),
    );
    await page.waitForTimeout(200);
  }
  return { firstMs: Math.round(times[0]), repeatMs: getPercentile(times.slice(1), 0.5) };
}
