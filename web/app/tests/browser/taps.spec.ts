import type { Page } from "@playwright/test";
import { signIn, signOut } from "../support/accounts.ts";
import { createDocument } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { createFamily, type Family } from "../support/groups.ts";
import { getButton } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../support/time.ts";

const TASK_TITLE = "밥 주기";

/** Opens Today, then takes the device offline with its clock at `at`. */
async function goOfflineAt(page: Page, family: Family, at: number) {
  await page.clock.install();
  const clockSyncResponse = page.waitForResponse("**/api/previewSchedule");
  await page.goto(family.todayPath);
  await signIn(page, family.mom);
  await (await clockSyncResponse).finished();
  await getTapButton(page, TASK_TITLE).waitFor();
  await page.context().setOffline(true);
  await page.clock.setSystemTime(at);
  await page.clock.runFor(1_000);
}

test("an offline tap at 23:50 sent at 07:00 checks the previous day, and Today advances at midnight", async ({
  devices,
}) => {
  const family = await createFamily({ hour: 7 });
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.openBlank();
  await goOfflineAt(page, family, family.zone.getInstant(1, "23:50"));
  await getTapButton(page, TASK_TITLE).click();
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("내가 했어요 · 23:50");
  await expect(getTaskCard(page, TASK_TITLE).getByText("전송 대기 중")).toBeVisible();

  await page.clock.fastForward(11 * MINUTE_MS);
  await expect(getTapButton(page, TASK_TITLE)).toBeEnabled();
  await expect(page.getByText("전송 대기 중")).toBeVisible();
  await page.clock.setSystemTime(Date.now());
  await page.context().setOffline(false);
  await expect(page.getByText("전송 대기 중")).toHaveCount(0);
  expect(family.zone.formatTime((await task.getCheck(1))!.at)).toBe("23:50");
  expect(await task.getCheck()).toBeNull();
  await expect(getTapButton(page, TASK_TITLE)).toBeEnabled();
});

test("an expired tap shows an alert that persists across a reload, and one click logs it", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.openBlank();
  await goOfflineAt(page, family, Date.now() - DAY_MS - HOUR_MS);
  await getTapButton(page, TASK_TITLE).click();
  await expect(page.getByText("전송 대기 중")).toBeVisible();
  await page.clock.setSystemTime(Date.now());
  await page.context().setOffline(false);
  await expect(page.getByRole("alert")).toContainText("하루 안에 보내지 못했어요.");
  await page.reload();
  await getButton(page, "지난 기록으로 남기기").click();
  await expect.poll(() => task.getCheck(1)).toMatchObject({ byName: "엄마", logged: true });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("five clicks create one check despite a 500, a 401 and a closed tab", async ({ devices, family }) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.open(family.mom, family.todayPath);
  const statuses = [500, 401, 401];
  const tapIds = new Set<string>();
  await page.route("**/api/checkTask", (route) => {
    tapIds.add(route.request().postDataJSON().data.tapId);
    return route.fulfill({ status: statuses.shift() ?? 503, json: { error: { message: "Not now." } } });
  });
  await getTapButton(page, TASK_TITLE).click({ clickCount: 5 });
  await expect.poll(() => statuses).toEqual([]);
  await expect(getTaskCard(page, TASK_TITLE).getByText("전송 대기 중")).toBeVisible();
  await page.close();
  expect(await task.getCheck()).toBeNull();

  await (await page.context().newPage()).goto("/");
  await expect.poll(async () => [(await task.getCheck())?.tapId]).toEqual([...tapIds]);
});

test("on a shared device, queued taps and drafts are kept for their account and hidden from others", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const other = await createFamily({ names: ["삼촌", "이모"], name: "삼촌네" });
  const page = await devices.open(family.mom, (await createDocument(family, "비밀")).path);
  await getButton(page, "✏️ 편집").click();
  await page.getByRole("textbox", { name: "내용" }).fill("비밀 초안");
  await page.getByRole("link", { name: "오늘" }).click();
  await page.route("**/api/checkTask", (route) => route.abort());
  await getTapButton(page, TASK_TITLE).click();
  await expect(page.getByText("전송 대기 중")).toBeVisible();
  await signOut(page);
  await page.unrouteAll();
  const readCacheDump = async () => {
    const [origin] = (await page.context().storageState({ indexedDB: true })).origins as {
      indexedDB?: { name: string }[];
    }[];
    return JSON.stringify(origin.indexedDB!.find(({ name }) => name.startsWith("dibs-copies"))!);
  };
  await expect.poll(readCacheDump).not.toContain(family.mom.uid);

  await signIn(page, other.dad);
  await page.goto(family.todayPath);
  await expect(page.getByRole("heading", { name: "이 그룹을 열 수 없어요" })).toBeVisible();
  await expect(page.locator("body")).not.toContainText(/밥 주기|우리 집|전송 대기/);
  await page.getByRole("link", { name: "계속" }).click();
  await expect(page.getByText("강아지 밥, 누가 줬더라?")).toBeVisible();
  await expect(page.locator("body")).not.toContainText(/밥 주기|우리 집|전송 대기/);
  await expect.poll(readCacheDump).toContain(other.dad.uid);
  await signOut(page);
  await signIn(page, family.dad);
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("아직 안 했어요");
  await page.getByRole("link", { name: "문서" }).click();
  await expect(page.getByRole("link", { name: "회의록" })).not.toContainText("쓰던 글");
  await signOut(page);
  expect(await task.getCheck()).toBeNull();

  await signIn(page, family.mom);
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마", enteredBy: family.mom.uid });
  await page.getByRole("link", { name: "문서" }).click();
  await expect(page.getByRole("link", { name: "회의록" })).toContainText("쓰던 글");
});

test("an offline tap for a period that another member checked is recorded as a duplicate; undoing the first promotes it", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.openBlank();
  await goOfflineAt(page, family, Date.now() - 10 * MINUTE_MS);
  await getTapButton(page, TASK_TITLE).click();
  await expect(page.getByText("전송 대기 중")).toBeVisible();
  await task.checkTask(family.dad);
  await page.clock.setSystemTime(Date.now());
  await page.context().setOffline(false);
  await expect(page.getByRole("alert")).toHaveText("두 번 했어요");
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("엄마도 했어요");

  await getButton(page, "되돌리기: 아빠").click();
  await getButton(page.getByRole("dialog"), "되돌리기").click();
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("내가 했어요");
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마", alsoBy: [] });
});

test("a tap can be undone offline, before it has been sent", async ({ devices, family }) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.open(family.mom, family.todayPath);
  await getTapButton(page, TASK_TITLE).waitFor();
  await page.context().setOffline(true);
  await getTapButton(page, TASK_TITLE).click();
  await getButton(page, "되돌리기: 엄마").click();
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("아직 안 했어요");
  await expect(page.getByText("되돌리기 전송 대기 중")).toBeVisible();
  await page.context().setOffline(false);
  await expect(page.getByText("되돌리기 전송 대기 중")).toHaveCount(0);
  expect(await task.getCheck()).toBeNull();
});

test("an offline tap that is sent seconds later is kept as a duplicate, and an online loser is asked", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.open(family.mom, family.todayPath);
  await getTapButton(page, TASK_TITLE).waitFor();
  await page.context().setOffline(true);
  await page.locator(".connectivity-notice.disconnected").waitFor();
  await task.logCheck(family.dad, Date.now() - 3 * HOUR_MS);
  await getTapButton(page, TASK_TITLE).click();
  await page.context().setOffline(false);
  await expect.poll(task.getCheck).toMatchObject({ byName: "아빠", alsoBy: [{ byName: "엄마" }] });
  await expect(page.getByRole("alert")).toHaveText("두 번 했어요");

  const pill = await createTask(family, "약");
  await expect(getTaskCard(page, "약")).toContainText("아직 안 했어요");
  await page.route("**/api/checkTask", async (route) => {
    await pill.logCheck(family.dad, Date.now() - 3 * HOUR_MS);
    await route.continue();
  });
  await getTapButton(page, "약").click();
  await expect(page.locator(".tap-messages")).toContainText("약: 나도 했나요?이미 아빠가 했어요");
  expect(await pill.getCheck()).toMatchObject({ alsoBy: [] });
  await page.clock.setSystemTime(Date.now() + DAY_MS);
  await expect(page.locator("[data-tap-id]")).toHaveCount(0);
});

test("a tap made while the device's clock was wrong is recorded at the time that the user confirms", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const page = await devices.openBlank();
  await goOfflineAt(page, family, Date.now() + 20 * HOUR_MS);
  await getTapButton(page, TASK_TITLE).click();
  await expect(page.getByText("전송 대기 중")).toBeVisible();
  await page.context().setOffline(false);
  await expect(page.getByRole("alert")).toContainText("기기의 시계가 바뀌었어요");
  expect(await task.getCheck()).toBeNull();
  await page.getByRole("button", { name: "에 한 것으로 기록" }).click();
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마", logged: true });
});
