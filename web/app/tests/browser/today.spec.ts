import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { createFamily } from "../support/groups.ts";
import { getButton } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";
import { DAY_MS, HOUR_MS } from "../support/time.ts";

const MEALS = { repeat: "daily", slots: ["07:00", "19:00"] } as const;

const listRowStates = (page: Page, title: string) =>
  getTaskCard(page, title)
    .locator("[data-state]")
    .evaluateAll((rows: HTMLElement[]) => rows.map((row) => row.dataset.state));

test("a late breakfast has its own button, and leaves dinner open", async ({ devices }) => {
  const family = await createFamily({ hour: 13 });
  const { taskId } = await createTask(family, "밥", { schedule: MEALS });
  await family.dad.call("createTask", { groupId: family.groupId, title: "새 약", schedule: MEALS });
  const page = await devices.open(family.mom, family.todayPath);
  await expect.poll(() => listRowStates(page, "밥")).toEqual(["late", "upcoming"]);
  // This task was created after its first slot, which is therefore not late.
  expect(await listRowStates(page, "새 약")).toEqual(["upcoming"]);

  await getTapButton(page, "밥, 07:00").click();
  await expect.poll(() => listRowStates(page, "밥")).toEqual(["done", "upcoming"]);
  const today = family.zone.formatDate();
  const listServerStates = async () =>
    (await family.dad.call("getHistory", { taskId, from: today, to: today })).entries
      .filter(({ date }) => date === today)
      .map(({ slot, state }) => `${slot} ${state}`);
  await expect.poll(listServerStates).toEqual(["07:00 done", "19:00 open"]);
});

test("after midnight one press records yesterday's dose, and today's then asks first", async ({
  devices,
}) => {
  const family = await createFamily({ hour: 0 });
  const task = await createTask(family, "약", { remindAt: "23:00" });
  const page = await devices.open(family.mom, family.todayPath);
  await expect.poll(() => listRowStates(page, "약")).toEqual(["late", "upcoming"]);
  await page.locator("[data-state=late] .tap-button").click();
  await expect.poll(() => task.getCheck(1)).toMatchObject({ byName: "엄마", logged: false });
  expect(await task.getCheck()).toBeNull();

  await getTapButton(page, "약").click();
  await expect(page.getByRole("dialog")).toContainText("엄마가 방금 했어요. 최소 간격은 6시간이에요.");
});

test("a log on a checked day asks first, a dose replaces a skip, and a pause keeps the check", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, "산책");
  await task.logCheck(family.dad, Date.now() - DAY_MS);
  await task.checkTask(family.dad, { skip: true });
  const page = await devices.open(family.mom, family.todayPath);
  const card = getTaskCard(page, "산책");
  await getButton(page, "산책 더 보기").click();
  await getButton(page, "깜빡한 기록 남기기").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("이미 아빠가 했어요");
  await getButton(page, "그래도 기록").click();
  await expect.poll(() => task.getCheck(1)).toMatchObject({ alsoBy: [{ byName: "엄마" }] });

  await getButton(card, "건너뛰지 않고 했어요").click();
  await getButton(page.getByRole("dialog"), "건너뛰지 않고 했어요").click();
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마", skipped: false, alsoBy: [] });
  await expect(card).toContainText("다음: ");
  await family.dad.call("updateTask", {
    taskId: task.taskId,
    pausedUntil: family.zone.formatDate(Date.now() + 3 * DAY_MS),
  });
  await expect(card).toContainText(/내가 했어요.*에 다시 시작해요/);
});

test("pausing all tasks, and cancelling that pause, leaves another pause in place", async ({
  devices,
  family,
}) => {
  const getDate = (daysAhead: number) => family.zone.formatDate(Date.now() + daysAhead * DAY_MS);
  await createTask(family, "산책");
  await createTask(family, "밥");
  await createTask(family, "약", { pausedUntil: getDate(100) });
  const page = await devices.open(family.mom, family.todayPath);
  const plannedPauses = page.locator(".task", { hasText: "부터 쉬고" });
  const openPauseOfAllTasks = async () => {
    await getButton(page, "산책 더 보기").click();
    await getButton(page, "잠시 쉬기").click();
    await page.getByLabel("모든 일").check();
  };
  await openPauseOfAllTasks();
  await expect(page.getByRole("dialog")).toContainText("그대로 둬요.약");
  await page.getByLabel("쉬는 첫날").fill(getDate(2));
  await getButton(page, "잠시 쉬기").click();
  await expect(plannedPauses).toHaveText([/산책/, /밥/]);

  await openPauseOfAllTasks();
  await getButton(page, "쉬기 취소").click();
  await expect(plannedPauses).toHaveCount(0);
  await expect(getButton(getTaskCard(page, "약"), "지금 시작")).toBeVisible();
});

test("as needed, overdue, turns, stock and a later pause of one pet", async ({ devices, family }) => {
  const { dad, mom, zone, groupId } = family;
  const painkiller = await createTask(family, "진통제", {
    subject: "코코",
    instructions: "반 알, 밥과 함께",
    schedule: { repeat: "as_needed", maxPerDay: 3 },
    minGapMinutes: 360,
    stock: { count: 2, perCheck: 0.5, warnAt: 1 },
  });
  await painkiller.logCheck(dad, Date.now() - 7 * HOUR_MS);
  await createTask(family, "구충제", {
    subject: "코코",
    schedule: { repeat: "daily", every: 30, anchor: "completion" },
  });
  for (const [subject, assignees] of [
    ["보리", [mom.uid, dad.uid]],
    ["나비", [dad.uid, mom.uid]],
  ])
    await dad.call("createTask", {
      groupId,
      title: "산책",
      subject,
      assignees,
      schedule: { repeat: "daily" },
    });
  const page = await devices.open(mom, family.todayPath);
  const painkillerCard = getTaskCard(page, "코코 · 진통제");
  await expect(page.locator(".task").first()).toContainText(/구충제.*부터 밀렸어요/);
  await getTapButton(page, "코코 · 구충제").click();
  await expect(getTaskCard(page, "코코 · 구충제")).toContainText(/내가 했어요.*다음: /);

  await expect(painkillerCard).toContainText(/반 알, 밥과 함께.*지금 줄 수 있어요.*남은 양 1.5/);
  await getTapButton(page, "코코 · 진통제").click();
  await expect(painkillerCard).toContainText(
    /\d\d:\d\d부터 줄 수 있어요24시간 동안 3번 중 2번.*남은 양 1(?!\.)/,
  );
  await getButton(painkillerCard, "채우기").click();
  await page.getByLabel("얼마나 채우나요?").fill("10");
  await page.keyboard.press("Enter");
  await expect(painkillerCard).toContainText("남은 양 11");

  await getButton(page, "코코 · 구충제 더 보기").click();
  await getButton(page, "잠시 쉬기").click();
  await page.getByLabel("코코의 일 모두").check();
  await page.getByLabel("쉬는 첫날").fill(zone.formatDate(Date.now() + 2 * DAY_MS));
  await getButton(page, "잠시 쉬기").click();
  await expect(page.locator(".task", { hasText: "부터 쉬고" })).toHaveText([/진통제/, /구충제/]);

  await getButton(page, "내 차례만").click();
  await expect(page.locator(".task-section > .task-section")).toHaveText([/^보리.*산책.*내 차례/]);
});
