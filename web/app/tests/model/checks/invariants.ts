/** Compares the screens and the people's acts with `getHistory`. It shares no code with the client's view. */
import type { HistoryEntry } from "@dibs/client";
import { expect, type Page } from "@playwright/test";
import { readFields } from "../../support/admin.ts";
import { navigateTo } from "../../support/page.ts";
import { DAY_MS } from "../../support/time.ts";
import type { Device } from "../harness/device.ts";
import type { Random } from "../harness/random.ts";
import { formatLocalTime, openToday } from "./actions.ts";
import { type ChecksState, START_TIME } from "./state.ts";

type TaskRecord = ChecksState["tasks"][number] & { entries: HistoryEntry[] };

const ASSERTION_OPTIONS = { timeout: 20_000, intervals: [50, 100, 250] };
/** The states of `getHistory` that each status of a row stands for. A future period has no entry. */
const STATES_BY_ROW_STATUS = {
  done: ["done"],
  doubled: ["doubled"],
  skipped: ["skipped"],
  late: ["missed", "overdue"],
  missed: ["missed"],
  due: ["open"],
  upcoming: ["open", undefined],
};

export async function verifyChecksState(state: ChecksState, random: Random) {
  const records = await Promise.all(state.tasks.map((task) => fetchRecord(state, task)));
  await verifyActs(state, records);
  const screenChecks = state.simulation.devices.map((device) => {
    const record = random.pickElement(records);
    const date = random.pickElement(record.entries.slice(-4))?.date;
    const endsOnHistory = random.nextInteger(3) === 0;
    return async () => {
      // The screen that has stayed open is verified first, because navigation could repair it.
      const url = new URL(device.page.url());
      const openRecord = records.find(({ taskId }) => url.pathname.endsWith(taskId));
      if (openRecord) await verifyHistory(state, device, openRecord, url.searchParams.get("date")!);
      await verifyToday(state, device, records);
      if (date) await verifyHistory(state, device, record, date);
      if (!endsOnHistory) await openToday(state, device);
    };
  });
  await Promise.all(screenChecks.map((verifyScreens) => verifyScreens()));
}

async function fetchRecord(state: ChecksState, task: ChecksState["tasks"][number]): Promise<TaskRecord> {
  const entriesByStart = new Map<string, HistoryEntry>();
  const endTime = state.simulation.clock.getTime() + 40 * DAY_MS;
  for (let time = START_TIME - 5 * DAY_MS; time < endTime; time += 300 * DAY_MS) {
    const [from, to] = [time, time + 301 * DAY_MS].map((instant) =>
      formatLocalTime(state, instant).slice(0, 10),
    );
    const { entries } = await state.owner.call("getHistory", { taskId: task.taskId, from, to });
    for (const entry of entries) entriesByStart.set(`${entry.period.start} ${entry.period.key}`, entry);
  }
  return { ...task, entries: [...entriesByStart.values()] };
}

/** Every act is in the record or was visibly refused, and the record contains nothing else. */
async function verifyActs({ storedTaps, rejectedTapIds, offlineTapIds }: ChecksState, records: TaskRecord[]) {
  const recordedTaps = records.flatMap(({ entries }) =>
    entries.flatMap(({ check, doses }) => (check?.skipped ? [check, ...doses] : doses)),
  );
  const tapsById = new Map([...storedTaps.values()].map((tap) => [tap.tapId, tap]));
  const undoneTapIds = new Set(
    [...storedTaps.values()].filter(({ action }) => action === "undoCheck").map(({ tapId }) => tapId),
  );
  expect(recordedTaps.filter(({ tapId }) => !tapsById.has(tapId) || undoneTapIds.has(tapId))).toEqual([]);

  for (const tap of tapsById.values()) {
    const { tapId, taskId, status, details, check } = tap;
    if (undoneTapIds.has(tapId)) continue;
    const description = JSON.stringify(tap);
    const matches = recordedTaps.filter((recordedTap) => recordedTap.tapId === tapId);
    if (matches.length > 0) {
      expect(matches, description).toHaveLength(1);
      expect(Math.abs(matches[0].at - tap.at), description).toBeLessThan(5_000);
    } else if (details.skip && status !== "already_done" && status !== "dropped") {
      expect(await readFields(`acts/${taskId}_${tapId}`), description).toMatchObject({
        replaced: { booleanValue: true },
      });
    } else {
      const mustBeKept = offlineTapIds.has(tapId) && !details.skip && status !== "dropped";
      expect(mustBeKept, `An offline dose is not in the record: ${description}`).toBe(false);
      // A losing tap needs no message once the winner is undone or replaced, because its row shows the result.
      if (
        status === "already_done" &&
        !recordedTaps.some((recordedTap) => recordedTap.tapId === check!.tapId)
      )
        continue;
      await expect
        .poll(() => rejectedTapIds.has(tapId), { message: `Rejection of ${description}` })
        .toBe(true);
    }
  }
}

function readRows(page: Page, selector: string) {
  return page.locator(selector).evaluateAll((rows: HTMLElement[]) =>
    rows.map((row) => ({
      taskId: row.closest<HTMLElement>("[data-task-id]")?.dataset.taskId,
      key: row.dataset.period,
      status: row.dataset.state,
      label: row.querySelector(".period-text > b")?.textContent,
      text: row.textContent,
      hasButton: !!row.querySelector(".tap-button:not([aria-disabled=true])"),
    })),
  );
}

async function verifyToday(state: ChecksState, device: Device, records: TaskRecord[]) {
  const listDifferences = async () => {
    await openToday(state, device);
    const rows = await readRows(device.page, ".period-row");
    const now = state.simulation.clock.getTime();
    return records.flatMap((record) => {
      const taskRows = rows.filter(({ taskId }) => taskId === record.taskId);
      const differences = record.isAsNeeded
        ? compareAsNeededRow(record, taskRows[0], now)
        : compareRows(record, taskRows, now, device);
      const context = `rows ${JSON.stringify(taskRows)}, entries ${JSON.stringify(record.entries.slice(-4).map(({ period, state, dueAt }) => [period, state, dueAt]))}`;
      return differences.map((difference) => `${record.title}: ${difference}; ${context}`);
    });
  };
  await expect
    .poll(listDifferences, { message: `${device.person.name}'s Today`, ...ASSERTION_OPTIONS })
    .toEqual([]);
  await expect(device.page.locator(".pending-badge, .pending-banner")).toHaveCount(0);
}

type Row = Awaited<ReturnType<typeof readRows>>[number];

/** Today shows all of a check's doses in the zone of that check. */
function formatDoseTime({ check }: HistoryEntry, at: number): string {
  return formatLocalTime({ timeZone: check!.timeZone! }, at).slice(11);
}

function compareRows(record: TaskRecord, rows: Row[], now: number, { person }: Device): string[] {
  const { entries, editedAt } = record;
  const differences = [];
  if (new Set(rows.map(({ label }) => label)).size < rows.length) differences.push("two rows have one label");
  for (const row of rows) {
    // A period that an edit merged has no entry, and is closed by the check of an earlier one.
    const mergedEntry = editedAt && !row.hasButton ? entries.findLast(({ check }) => check) : undefined;
    const entry = entries.find(({ period }) => period.key === row.key) ?? mergedEntry;
    if (!row.key || !STATES_BY_ROW_STATUS[row.status].includes(entry?.state))
      differences.push(`${row.key} is ${row.status}, but the record has ${entry?.state}`);
    if (row.hasButton === !!entry?.check) differences.push(`${row.key} has the wrong button`);
    for (const { by, byName, at } of entry?.doses ?? []) {
      const time = formatDoseTime(entry!, at);
      const name = by === person.uid ? `(You|${byName})` : byName;
      if (!new RegExp(`${name}[a-z ]+ · [^·]*${time}`).test(row.text))
        differences.push(`${row.key} lacks ${byName}'s dose at ${time}`);
    }
  }
  for (const [index, { period, state }] of entries.entries()) {
    const nextEntry = entries[index + 1];
    const isRunning =
      period.start <= now && now < (period.end ?? Infinity) && state !== "paused" && !period.extra;
    // A period that an edit retired or shortened has no entry, but ends the lateness of the one before.
    const mayPrecedeRetired = editedAt > period.end! && nextEntry?.period.start !== period.end;
    const isLate =
      state === "missed" && nextEntry?.state === "open" && now < nextEntry.dueAt! && !mayPrecedeRetired;
    const row = rows.find(({ key }) => key === period.key);
    if (isRunning && !row) differences.push(`the running period ${period.key} has no row`);
    if (isLate && row?.status !== "late") differences.push(`${period.key} has no late row`);
  }
  return differences;
}

/** The task allows 2 doses in 24 hours, 6 hours apart. It has no row while it is paused. */
function compareAsNeededRow({ entries }: TaskRecord, row: Row | undefined, now: number): string[] {
  const doses = entries
    .flatMap((entry) => entry.doses)
    .filter(({ at }) => at > now - DAY_MS)
    .sort((a, b) => b.at - a.at);
  const isAllowed = doses.length < 2 && !(doses[0]?.at > now - DAY_MS / 4);
  const expectedPatterns = [isAllowed ? "Can be given now" : "Not before"];
  if (doses[0]) {
    // A duplicate has an entry of its own, which does not say whose check, and so whose zone, it is in.
    const times = new Set(entries.map((entry) => formatDoseTime(entry, doses[0].at)));
    expectedPatterns.push([...times].join("|"), `${doses.length} of 2`);
  }
  return expectedPatterns
    .filter((pattern) => row && !new RegExp(pattern).test(row.text))
    .map((pattern) => `the row lacks "${pattern}"`);
}

async function verifyHistory(state: ChecksState, { page, person }: Device, record: TaskRecord, date: string) {
  await navigateTo(page, `/g/${state.groupId}/history/${record.taskId}?date=${date}`);
  const listDifferences = async () => {
    const rows = await readRows(page, "[data-period]:not(.period-row)");
    const falseRows = rows.filter(
      ({ key, status }) =>
        !record.entries.some(({ period, state }) => period.key === key && state === status),
    );
    const missingEntries = record.entries.filter((entry) => {
      const row = rows.find(({ key }) => key === entry.period.key);
      return entry.date === date && !(row && entry.doses.every(({ time }) => row.text.includes(time)));
    });
    return [...falseRows, ...missingEntries];
  };
  const message = `${person.name}'s History of ${record.title} on ${date}`;
  await expect.poll(listDifferences, { message, ...ASSERTION_OPTIONS }).toEqual([]);
}
