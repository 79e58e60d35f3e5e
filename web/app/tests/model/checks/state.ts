import type { QueuedTap, ScheduleInput } from "@dibs/client";
import { signUp } from "../../support/accounts.ts";
import type { Device } from "../harness/device.ts";
import type { Random } from "../harness/random.ts";
import type { Simulation } from "../harness/simulation.ts";

export type ChecksState = Awaited<ReturnType<typeof createChecksState>>;

/** A Monday. The model crosses a month's end and London's change to summer time within two weeks. */
export const START_TIME = Date.parse("2027-03-22T06:10+09:00");
export const TIME_ZONES = ["Asia/Seoul", "Europe/London", "America/Los_Angeles"];
export const CALENDAR_SCHEDULES: ScheduleInput[] = [
  { repeat: "daily", slots: ["07:00", "19:00"] },
  { repeat: "weekly" },
  { repeat: "monthly" },
  { repeat: "daily" },
  { repeat: "daily", slots: ["08:00", "14:00", "22:00"] },
  { repeat: "daily", weekdays: [1, 3, 5] },
  { repeat: "daily", every: 3, anchor: "completion" },
];

/** Runs in the page. Reports each record that the queue stores, and each message that is displayed. */
function installObservers() {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (this.name === "taps")
      this.transaction.addEventListener("complete", () => window.reportStoredTap(value));
    return put.call(this, value, key);
  };
  new MutationObserver(() => {
    for (const message of document.querySelectorAll<HTMLElement>("[data-tap-id]:not([data-kind=duplicate])"))
      window.reportRejectedTap(message.dataset.tapId);
  }).observe(document, { childList: true, subtree: true });
}

/** Creates a family of two or three, each with a device, and its meals, bath, pill and painkiller. */
export async function createChecksState(simulation: Simulation, random: Random) {
  simulation.clock.setTime(START_TIME);
  const people = await Promise.all(["Dad", "Mom", "Kim"].slice(0, 2 + random.nextInteger(2)).map(signUp));
  const [owner] = people;
  const { groupId } = await owner.call("createGroup", {
    name: "Home",
    timeZone: TIME_ZONES[0],
    memberName: owner.name,
  });
  const { code } = await owner.call("createInvite", { groupId });
  for (const person of people.slice(1)) await person.call("joinGroup", { code, memberName: person.name });
  const tasks = [];
  for (const [index, title] of ["Meals", "Bath", "Pill", "Painkiller"].entries()) {
    const isAsNeeded = title === "Painkiller";
    const settings = isAsNeeded
      ? { schedule: { repeat: "as_needed", maxPerDay: 2 } as const, minGapMinutes: 360 }
      : { schedule: CALENDAR_SCHEDULES[index] };
    const { taskId } = await owner.call("createTask", { groupId, title, ...settings });
    tasks.push({ taskId, title, isAsNeeded, editedAt: 0 });
  }

  const state = {
    simulation,
    owner,
    groupId,
    tasks,
    timeZone: TIME_ZONES[0],
    todayPath: `/g/${groupId}/today`,
    /** The latest version of each record that a device has stored, by its `id`, oldest first. */
    storedTaps: new Map<string, QueuedTap>(),
    /** The `tapId` of each tap whose rejection a device has displayed. */
    rejectedTapIds: new Set<string>(),
    /** The `tapId` of each tap that was made while its device displayed that it was disconnected. */
    offlineTapIds: new Set<string>(),
  };
  const observeDevice = async ({ page }: Device) => {
    await page.exposeFunction("reportStoredTap", (tap: QueuedTap) => void state.storedTaps.set(tap.id, tap));
    await page.exposeFunction("reportRejectedTap", (tapId: string) => void state.rejectedTapIds.add(tapId));
    await page.addInitScript(installObservers);
    await page.evaluate(installObservers);
    await page.locator(".period-row .tap-button").first().waitFor();
  };
  await Promise.all(
    people.map((person) => simulation.addDevice(person, state.todayPath).then(observeDevice)),
  );
  return state;
}
