import { expect, type Locator } from "@playwright/test";
import { getButton, navigateTo } from "../../support/page.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../support/time.ts";
import { LINK_FAULTS } from "../harness/actions.ts";
import type { Device } from "../harness/device.ts";
import type { Random } from "../harness/random.ts";
import { CALENDAR_SCHEDULES, type ChecksState, TIME_ZONES } from "./state.ts";

const ACTIVE_TAP_BUTTON = ".tap-button:not([aria-disabled=true])";
const CLOCK_STEPS_HOURS = [2, 4, 6, 7, 11, 14, 18, 26, 3 * 24, 8 * 24, 31 * 24];

/** Returns `instant` in the group's zone, as `YYYY-MM-DDTHH:MM`. */
export function formatLocalTime({ timeZone }: { timeZone: string }, instant: number): string {
  return Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone).toString().slice(0, 16);
}

export async function openToday(state: ChecksState, { page }: Device) {
  await navigateTo(page, state.todayPath);
  await page.locator(".task-section").first().waitFor();
  await page
    .locator(".task-section [aria-expanded=false]")
    .evaluateAll((buttons) => buttons.forEach((button) => button.click()));
}

/**
 * Clicks a random match, and returns its task and period. Selecting and clicking are one step in the page,
 * because another device's act can remove an element at any time.
 */
function clickRandomMatch(locator: Locator, random: Random) {
  return locator.evaluateAll((elements: HTMLElement[], number) => {
    const element = elements[number % elements.length];
    const target = element && {
      label: element.ariaLabel ?? element.textContent,
      taskId: element.closest<HTMLElement>("[data-task-id]")?.dataset.taskId,
      periodKey: element.closest<HTMLElement>("[data-period]")?.dataset.period,
    };
    element?.click();
    return target;
  }, random.nextInteger(1_000));
}

/** Runs `act` on Today, confirms any dialog, and asserts that the device has stored one matching record. */
async function performAct(
  state: ChecksState,
  device: Device,
  random: Random,
  act: () => ReturnType<typeof clickRandomMatch>,
) {
  const { page, person } = device;
  await openToday(state, device);
  const knownIds = new Set(state.storedTaps.keys());
  const isDisconnected = device.networkState !== "up" && (await page.locator(".disconnected").count()) > 0;
  const target = await act();
  if (!target) return;
  const listNewTaps = () =>
    [...state.storedTaps.values()].filter(({ id, uid }) => uid === person.uid && !knownIds.has(id));
  await expect
    .poll(
      async () => {
        await clickRandomMatch(page.locator("dialog [type=submit]"), random);
        return listNewTaps().length;
      },
      { message: `${person.name}'s "${target.label}" is stored`, intervals: [20, 50, 100] },
    )
    .toBe(1);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const [tap] = listNewTaps();
  if (target.taskId) expect(tap.taskId).toBe(target.taskId);
  if (target.periodKey && tap.action !== "undoCheck") expect(tap.details.periodKey).toBe(target.periodKey);
  if (isDisconnected) state.offlineTapIds.add(tap.tapId);
  return `${person.name} (${device.networkState}): ${target.label} ${tap.details.periodKey ?? ""} [${tap.tapId.slice(0, 6)}]`;
}

/** Returns an action that clicks a random match of `selector` on a random device. */
function createClickAction(selector: string) {
  return (state: ChecksState, random: Random) => {
    const device = random.pickElement(state.simulation.devices);
    return performAct(state, device, random, () => clickRandomMatch(device.page.locator(selector), random));
  };
}

export const tapRow = createClickAction(ACTIVE_TAP_BUTTON);
export const undoTap = createClickAction(".task button[aria-label^=Undo]");
export const tapAgain = createClickAction(".task .actions > button:has-text('I did it')");
export const acceptMessage = createClickAction(".tap-messages button:text-matches('^(Yes|Log)')");

/** Breaks a device's link, and taps on it. */
export async function tapWithoutLink(state: ChecksState, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  const fault = random.pickElement(LINK_FAULTS);
  await openToday(state, device);
  await device.setNetworkState(fault);
  if (fault === "offline") await device.page.locator(".disconnected").waitFor();
  const description = await performAct(state, device, random, () =>
    clickRandomMatch(device.page.locator(ACTIVE_TAP_BUTTON), random),
  );
  return description ?? `${device.person.name}'s link: ${fault}`;
}

/** Every device taps one task before any request arrives. */
export async function raceTaps(state: ChecksState, random: Random) {
  const { devices } = state.simulation;
  const { taskId } = random.pickElement(state.tasks);
  const liveDevices = devices.filter(({ networkState }) => networkState === "up");
  for (const device of devices) await openToday(state, device);
  for (const { link } of liveDevices) link.setState("hang");
  const descriptions = await Promise.all(
    devices.map((device) => {
      const button = device.page.locator(`[data-task-id="${taskId}"] ${ACTIVE_TAP_BUTTON}`).first();
      return performAct(state, device, random, () => clickRandomMatch(button, random));
    }),
  );
  for (const { link } of liveDevices) link.setState("up");
  return descriptions.filter(Boolean).join(", racing with ");
}

async function openMenu(state: ChecksState, { page }: Device, random: Random) {
  const task = random.pickElement(state.tasks);
  const isOpened = await clickRandomMatch(getButton(page, `More for ${task.title}`), random);
  return isOpened && { ...task, dialog: page.getByRole("dialog") };
}

export function skipPeriod(state: ChecksState, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  return performAct(state, device, random, async () => {
    const menu = await openMenu(state, device, random);
    if (!menu) return;
    if (await clickRandomMatch(getButton(menu.dialog, "Skip this time"), random))
      return { label: `skip ${menu.title}`, taskId: menu.taskId };
    await getButton(menu.dialog, "Close").click();
  });
}

export function logEarlierTime(state: ChecksState, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  const localTime = formatLocalTime(
    state,
    state.simulation.clock.getTime() - (1 + random.nextInteger(60)) * HOUR_MS,
  );
  return performAct(state, device, random, async () => {
    const menu = await openMenu(state, device, random);
    if (!menu) return;
    await getButton(menu.dialog, "Log an earlier time").click();
    await menu.dialog.getByLabel("When").fill(localTime);
    return { label: `log ${menu.title} at ${localTime}`, taskId: menu.taskId };
  });
}

export async function pauseTask(state: ChecksState, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  if (device.networkState !== "up") return;
  await state.simulation.waitForDevice(device);
  await openToday(state, device);
  const menu = await openMenu(state, device, random);
  if (!menu) return;
  const fromTime = state.simulation.clock.getTime() + random.nextInteger(2) * DAY_MS;
  const [from, until] = [fromTime, fromTime + (2 + random.nextInteger(3)) * DAY_MS].map((instant) =>
    formatLocalTime(state, instant).slice(0, 10),
  );
  await getButton(menu.dialog, "Pause").click();
  await menu.dialog.getByLabel("First day").fill(from);
  await menu.dialog.getByLabel("Resume on").fill(until);
  await getButton(menu.dialog, "Pause").click();
  await expect(menu.dialog).toHaveCount(0);
  return `${device.person.name} pauses ${menu.title} from ${from} until ${until}`;
}

export async function resumeTask(state: ChecksState, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  if (device.networkState !== "up") return;
  const target = await clickRandomMatch(getButton(device.page, "Resume"), random);
  // The button that resumes all tasks is outside any card.
  const title = state.tasks.find(({ taskId }) => taskId === target?.taskId)?.title ?? "all tasks";
  return target && `${device.person.name} resumes ${title}`;
}

export async function editSchedule({ simulation, owner, tasks }: ChecksState, random: Random) {
  const task = random.pickElement(tasks.filter(({ isAsNeeded }) => !isAsNeeded));
  const { taskId, title } = task;
  const schedule = random.pickElement(CALENDAR_SCHEDULES);
  await owner.call("updateTask", { taskId, schedule });
  task.editedAt = simulation.clock.getTime();
  return `${title} becomes ${JSON.stringify(schedule)}`;
}

export async function changeTimeZone(state: ChecksState, random: Random) {
  state.timeZone = random.pickElement(TIME_ZONES.filter((timeZone) => timeZone !== state.timeZone));
  await state.owner.call("updateGroup", { groupId: state.groupId, timeZone: state.timeZone });
  for (const task of state.tasks) task.editedAt = state.simulation.clock.getTime();
  return `the group moves to ${state.timeZone}`;
}

/** Moves to 10 minutes past an hour, so that no period boundary passes during the next actions. */
export async function advanceClock({ simulation }: ChecksState, random: Random) {
  const hours = random.pickElement(CLOCK_STEPS_HOURS);
  await simulation.setTime(
    (Math.floor(simulation.clock.getTime() / HOUR_MS) + hours) * HOUR_MS + 10 * MINUTE_MS,
  );
  return `${hours} hours pass`;
}
