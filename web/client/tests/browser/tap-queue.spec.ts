import { HOUR_MS } from "../durations.js";
import { createGroup } from "./backend.js";
import { expect, getQueueState, tapTask, test } from "./device.js";

test("a tap survives a 500, an expired token and a closed tab", async ({ createDevice }) => {
  const group = await createGroup("Mum");
  const taskId = await group.addTask();
  const { page, proxy, openTab, publishedTaps } = await createDevice(group.members[0]);
  proxy.selectFault = () => "http_500";
  const tap = await tapTask(page, taskId);
  await expect.poll(() => getQueueState(page)).toMatchObject([{ status: "waiting", reason: "failed" }]);
  proxy.selectFault = () => "hang";
  proxy.expireToken();
  await expect.poll(() => proxy.calls.at(-1).fault).toBe("hang");
  expect(proxy.calls.map(({ fault }) => fault)).toContain("expired");
  await page.close();
  expect(await group.readDocuments("checks")).toEqual([]);

  proxy.selectFault = () => undefined;
  await openTab();
  await expect.poll(() => publishedTaps.get(tap.tapId).status).toBe("checked");
  expect(await group.readDocuments("checks")).toMatchObject([{ tapId: tap.tapId, checkedAt: tap.at }]);
});

test("one of two tabs sends, and the retry after a lost response returns checked", async ({
  createDevice,
}) => {
  const group = await createGroup("Mum");
  const taskId = await group.addTask();
  const { page, proxy, openTab, publishedTaps } = await createDevice(group.members[0]);
  const otherTab = await openTab();
  proxy.selectFault = () => "reset";
  const tap = await tapTask(page, taskId);
  await expect.poll(() => getQueueState(otherTab)).toMatchObject([{ tapId: tap.tapId, status: "waiting" }]);
  const faults = ["drop_response"];
  proxy.selectFault = () => faults.shift() ?? "none";
  await expect.poll(() => publishedTaps.get(tap.tapId).status).toBe("checked");
  expect(proxy.calls.map(({ fault }) => fault).filter((fault) => fault !== "reset")).toEqual([
    "drop_response",
    "none",
  ]);
  expect(await group.readDocuments("acts")).toHaveLength(1);
});

test("on a shared device, a tap is sent only while its own account is signed in", async ({
  createDevice,
}) => {
  const group = await createGroup("Mum", "Dad");
  const [mum, dad] = group.members;
  const [feedTaskId, pillTaskId] = [await group.addTask(), await group.addTask()];
  const { page, proxy, loadPage, publishedTaps } = await createDevice(mum);
  proxy.selectFault = () => "reset";
  const mumTap = await tapTask(page, feedTaskId);
  await page.evaluate((credentials) => window.signIn(credentials), dad.credentials);
  await expect.poll(() => getQueueState(page)).toEqual([]);
  await loadPage(page);
  proxy.selectFault = () => undefined;
  const dadTap = await tapTask(page, pillTaskId);
  await expect.poll(() => publishedTaps.get(dadTap.tapId).status).toBe("checked");
  expect(await group.readDocuments("checks")).toMatchObject([{ taskId: pillTaskId, checkedBy: dad.uid }]);

  await page.evaluate((credentials) => window.signIn(credentials), mum.credentials);
  await expect
    .poll(() => publishedTaps.get(mumTap.tapId).check)
    .toMatchObject({ by: mum.uid, at: mumTap.at });
  const senderUids = proxy.calls.filter(({ data }) => data.tapId === mumTap.tapId).map(({ uid }) => uid);
  expect(new Set(senderUids)).toEqual(new Set([mum.uid]));
});

test("an undo and a second tap, both made offline, leave only the second tap's check", async ({
  createDevice,
}) => {
  const group = await createGroup("Mum");
  const taskId = await group.addTask();
  const { page, context, publishedTaps } = await createDevice(group.members[0]);
  const mistakenTap = await tapTask(page, taskId);
  await expect.poll(() => publishedTaps.get(mistakenTap.tapId).status).toBe("checked");
  await context.setOffline(true);
  await page.evaluate((mistakenTap) => window.queue.undo(mistakenTap), mistakenTap);
  const secondTap = await tapTask(page, taskId);
  await context.setOffline(false);
  await expect.poll(() => publishedTaps.get(secondTap.tapId).status).toBe("checked");
  expect(await group.readDocuments("checks")).toMatchObject([{ tapId: secondTap.tapId, alsoBy: [] }]);
});

test("an expired tap is recorded with logDropped, and a losing tap with doneAnyway", async ({
  createDevice,
}) => {
  const group = await createGroup("Mum", "Dad");
  const [mum, dad] = group.members;
  // One period covers the whole test, even across midnight.
  const taskId = await group.addTask({
    every: 366,
    startDate: new Date(Date.now() - 72 * HOUR_MS).toISOString().slice(0, 10),
  });
  const mumDevice = await createDevice(mum);
  const tap = await mumDevice.page.evaluate(
    ([taskId, ageMs]) => window.tapWithAge(taskId, ageMs),
    [taskId, 30 * HOUR_MS],
  );
  await expect
    .poll(() => getQueueState(mumDevice.page))
    .toMatchObject([{ status: "dropped", reason: "too_old" }]);
  await mumDevice.page.evaluate(() => window.queue.logDropped(window.queue.state[0]));
  await expect
    .poll(() => mumDevice.publishedTaps.get(tap.tapId).check)
    .toMatchObject({ at: tap.at, logged: true });

  const { page } = await createDevice(dad);
  const lateTap = await tapTask(page, taskId);
  await expect
    .poll(() => getQueueState(page))
    .toMatchObject([{ status: "already_done", check: { byName: "Mum", alsoBy: [] } }]);
  await page.evaluate(() => window.queue.doneAnyway(window.queue.state[0]));
  await expect
    .poll(() => getQueueState(page))
    .toMatchObject([{ check: { alsoBy: [{ byName: "Dad", at: lateTap.at }] } }]);
});
