import { HOUR_MS, MINUTE_MS } from "../durations.js";
import { createRandom } from "../random.js";
import { createGroup } from "./backend.js";
import { expect, getQueueState, test } from "./device.js";

const SEED = Number(process.env.DIBS_SEED ?? 1);
const TAPS_PER_DEVICE = 50;
const CLOCK_SKEWS_MS = [0, 2 * HOUR_MS, -2 * HOUR_MS, 7 * MINUTE_MS];

/** Makes one device's taps under random network faults, then restores its network. */
async function makeTapsUnderFaults(device, deviceIndex, taskIds) {
  const { proxy, context, loadPage, openTab } = device;
  const { nextFloat, pickElement } = createRandom(SEED * 100 + deviceIndex);
  // A separate generator, because the number of calls depends on timing.
  const faultRandom = createRandom(SEED * 100 + 50 + deviceIndex);
  const tabs = [device.page, await openTab()];
  const taps = [];
  let networkState = "flaky";
  proxy.selectFault = () =>
    networkState === "flaky"
      ? faultRandom.pickElement(["drop_response", "http_500", "reset", "none", "none"])
      : "reset";
  while (taps.length < TAPS_PER_DEVICE) {
    if (nextFloat() < 0.25) {
      networkState = pickElement(["flaky", "flaky", "unreachable", "offline"]);
      await context.setOffline(networkState === "offline");
    }
    if (nextFloat() < 0.06) proxy.expireToken();
    // The page has no service worker to load it offline.
    if (nextFloat() < 0.12 && networkState !== "offline") await loadPage(pickElement(tabs));
    const ageMs = pickElement([0, 0, 0, 0, 0, 3, 9, 15, 21, 26]) * HOUR_MS;
    const minTappedAt = Date.now() - ageMs;
    const tap = await pickElement(tabs).evaluate(
      ([taskId, ageMs]) => window.tapWithAge(taskId, ageMs),
      [pickElement(taskIds), ageMs],
    );
    taps.push({ ...tap, ageMs, minTappedAt, maxTappedAt: Date.now() - ageMs, device });
    await new Promise((resolve) => setTimeout(resolve, nextFloat() * 150));
  }
  proxy.selectFault = () => "none";
  await context.setOffline(false);
  return taps;
}

test(`4 devices make 200 taps under network faults, and each period has one winner (seed ${SEED})`, async ({
  createDevice,
}) => {
  const group = await createGroup("Mum", "Dad", "Jun", "Min");
  const slots = ["01:00", "07:00", "13:00", "19:00"];
  const dueTaskIds = await Promise.all(
    Array.from({ length: 12 }, (_, index) => group.addTask(index % 2 ? { slots } : {})),
  );
  const endedTaskId = await group.addTask({ endDate: "2020-01-02" });
  const devices = await Promise.all(
    group.members.map((member, deviceIndex) => createDevice(member, CLOCK_SKEWS_MS[deviceIndex])),
  );

  const taps = (
    await Promise.all(
      devices.map((device, deviceIndex) =>
        makeTapsUnderFaults(device, deviceIndex, [...dueTaskIds, endedTaskId]),
      ),
    )
  ).flat();
  const getOutcome = (tap) => tap.device.publishedTaps.get(tap.tapId);
  const flushAndCountWaiting = async () => {
    // Skip the backoff, which the unit tests cover.
    for (const { page } of devices) await page.evaluate(() => window.queue.flush());
    return taps.filter((tap) => (getOutcome(tap)?.status ?? "waiting") === "waiting").length;
  };
  await expect.poll(flushAndCountWaiting, { timeout: 120_000 }).toBe(0);

  const [checks, acts] = [await group.readDocuments("checks"), await group.readDocuments("acts")];
  const findChecksInPeriod = ({ taskId, at }) =>
    checks.filter((check) => check.taskId === taskId && check.period.start <= at && at < check.period.end);
  for (const check of checks) expect(findChecksInPeriod({ ...check, at: check.checkedAt })).toEqual([check]);
  for (const tap of taps) {
    const { status, reason, check } = getOutcome(tap);
    const recordedActs = acts.filter(({ tapId }) => tapId === tap.tapId);
    // `at` is the true time despite the device's clock: the smallest skew is 7 minutes.
    expect(tap.at).toBeGreaterThan(tap.minTappedAt - MINUTE_MS);
    expect(tap.at).toBeLessThan(tap.maxTappedAt + MINUTE_MS);
    if (tap.ageMs > 24 * HOUR_MS || tap.taskId === endedTaskId) {
      expect([status, reason, recordedActs]).toEqual([
        "dropped",
        tap.ageMs > 24 * HOUR_MS ? "too_old" : "not_due",
        [],
      ]);
      continue;
    }
    // The server clamps a `tappedAt` that is slightly in the future to the arrival time.
    const at = recordedActs[0]?.at ?? tap.at;
    expect(at).toBeLessThanOrEqual(tap.at);
    expect(at).toBeGreaterThan(tap.at - MINUTE_MS);
    const [winner] = findChecksInPeriod({ ...tap, at });
    expect([status, check.tapId]).toEqual([
      winner.tapId === tap.tapId ? "checked" : "already_done",
      winner.tapId,
    ]);
    if (status === "checked")
      expect(winner).toMatchObject({ checkedAt: at, checkedBy: tap.device.member.uid });
    else if (tap.ageMs)
      expect(winner.alsoBy).toContainEqual(expect.objectContaining({ tapId: tap.tapId, at: tap.at }));
    if (tap.ageMs) expect(recordedActs).toMatchObject([{ at: tap.at }]);
  }
  expect(checks).toHaveLength(taps.filter((tap) => getOutcome(tap).status === "checked").length);

  for (const device of devices) {
    const unsuccessfulTaps = taps.filter(
      (tap) => tap.device === device && getOutcome(tap).status !== "checked",
    );
    const getListedTapIds = async () => (await getQueueState(device.page)).map(({ tapId }) => tapId);
    await device.loadPage(device.page);
    await expect
      .poll(getListedTapIds)
      .toEqual(expect.arrayContaining(unsuccessfulTaps.map(({ tapId }) => tapId)));
  }
  const faults = devices.flatMap(({ proxy }) => proxy.calls.map(({ fault }) => fault));
  expect(faults).toEqual(expect.arrayContaining(["reset", "http_500", "drop_response", "expired"]));
  expect(new Set(taps.map((tap) => getOutcome(tap).status))).toEqual(
    new Set(["checked", "already_done", "dropped"]),
  );
});
