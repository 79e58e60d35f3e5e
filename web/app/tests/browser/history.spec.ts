import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { getButton, readDownload } from "../support/page.ts";
import { createTask, getLocalDate } from "../support/tasks.ts";
import { DAY_MS } from "../support/time.ts";

const getCalendarDay = (page: Page, date: string) => page.locator(`.calendar button[value="${date}"]`);
const getDayEntries = (page: Page) => page.locator("[data-period]");

/** Opens a link to one day, as a notification does. */
const showDay = (page: Page, date: string) =>
  page.evaluate((search) => history.pushState(null, "", search), `?date=${date}`);

test("the calendar and the feed show every act, even of a deleted task, and the CSV downloads", async ({
  devices,
  family,
}) => {
  const { dad, mom, zone } = family;
  const task = await createTask(family, '=밥, "많이"');
  const lastMonth = Number(zone.formatDate().slice(8));
  await task.logCheck(dad, zone.getInstant(lastMonth, "18:00"));
  await task.logCheck(mom, zone.getInstant(lastMonth, "18:30"));
  await task.logCheck(mom, zone.getInstant(lastMonth + 1, "09:00"), { skip: true });
  for (let daysAgo = lastMonth + 2; daysAgo < lastMonth + 8; daysAgo++)
    await task.logCheck(dad, zone.getInstant(daysAgo, "19:00"));
  for (let count = 0; count < 25; count++)
    await dad.call("undoCheck", { taskId: task.taskId, tapId: `never-sent-${count}` });
  await dad.call("deleteTask", { taskId: task.taskId });

  const page = await devices.open(mom, family.getPath("history"));
  const acts = page.locator(".list .list-item");
  await expect(acts).toHaveCount(30);
  await getButton(page, "이전 기록 더 보기").click();
  await expect(acts).toHaveCount(34);
  await getButton(page, "내려받기").click();
  const csv = await readDownload(page, "CSV 내려받기");
  expect(csv.startsWith("\ufeffdate,")).toBe(true);
  expect(csv).toContain(
    `${zone.formatDate(Date.now() - lastMonth * DAY_MS)},18:30:00,"'=밥, ""많이""",also done,엄마`,
  );

  await page.getByRole("link", { name: "삭제됨" }).click();
  await getButton(page, "이전 달").click();
  await expect(page.getByRole("button", { name: /, 완료$/ })).toHaveCount(6);
  await expect(page.getByRole("button", { name: /, 건너뜀$/ })).toHaveCount(1);
  await page.getByRole("button", { name: /, 중복$/ }).click();
  await expect(page.getByText("엄마도 했어요 · 18:30")).toBeVisible();
  await expect(page.getByText("18:00부터 19:00 사이에 8번 했어요.")).toBeVisible();
});

test("the calendar marks one day for each monthly dose and miss, in the zone of the dose, also offline", async ({
  devices,
  family,
}) => {
  const { dad, groupId } = family;
  await dad.call("updateGroup", { groupId, timeZone: "Asia/Seoul" });
  const task = await createTask(family, "구충제", {
    schedule: { repeat: "monthly", repeatDay: 31, startDate: "2025-01-31", endDate: "2025-04-01" },
  });
  await task.logCheck(dad, Date.parse("2025-01-31T08:00+09:00"));
  await task.logCheck(dad, Date.parse("2025-04-20T08:00+09:00"));
  await dad.call("updateGroup", { groupId, timeZone: "Europe/London" });

  const page = await devices.open(dad, family.getPath(`history/${task.taskId}?date=2025-01-31`));
  const markedDays = page.locator(".calendar button:has(.state-icon)");
  await expect(getDayEntries(page)).toContainText("08:00 (대한민국 시간)");
  for (const expectedLabels of [[/1월 31일.*완료/], [/2월 28일.*놓침/], [], [/4월 20일.*완료/]]) {
    await expect(page.locator("[data-date]")).toBeVisible();
    await expect(markedDays).toHaveText(expectedLabels);
    await getButton(page, "다음 달").click();
  }

  await page.route("**/api/**", (route) => route.abort());
  await showDay(page, "2025-04-20");
  await page.reload();
  await expect(page.getByText("기준 달력이에요")).toBeVisible();
  await expect(markedDays).toHaveText([/4월 20일.*완료/]);
  await showDay(page, "2024-04-20");
  await expect(page.getByRole("alert")).toContainText("서버에 연결하지 못했어요");
  await expect(markedDays).toHaveCount(0);
});

test("a dose can be logged late, on a skipped day, outside the schedule, and after a question on a done day", async ({
  devices,
  family,
}) => {
  const [beforeStart, missed, skipped, done] = [4, 3, 2, 1].map((daysAgo) => getLocalDate(family, daysAgo));
  const task = await createTask(family, "약", { schedule: { repeat: "daily", startDate: missed } });
  await task.logCheck(family.dad, family.zone.getInstant(2, "09:00"), { skip: true });
  await task.logCheck(family.dad, family.zone.getInstant(1, "08:00"));
  const page = await devices.open(family.mom, family.getPath(`history/${task.taskId}?date=${missed}`));
  const submitDose = async (localTime: string, note = "") => {
    await page.getByLabel("언제").fill(localTime);
    await page.getByLabel("메모").fill(note);
    await page.getByRole("dialog").locator("[type=submit]").click();
  };

  await getButton(page, "기록 남기기").click();
  await submitDose(`${skipped}T00:20`);
  await expect(getCalendarDay(page, missed)).toContainText("늦게 함");

  await showDay(page, skipped);
  await expect(getDayEntries(page)).toContainText("아빠가 건너뛰었어요");
  await getButton(page, "기록 남기기").click();
  await submitDose(`${skipped}T18:00`);
  await expect(getDayEntries(page)).toHaveAttribute("data-state", "done");
  await expect(getDayEntries(page)).not.toContainText("건너뛰었어요");

  await showDay(page, beforeStart);
  await getButton(page, "기록 남기기").click();
  await submitDose(`${beforeStart}T12:00`);
  await expect(getDayEntries(page)).toContainText(/완료.*일정 외/);

  await showDay(page, done);
  await getButton(page, "한 번 더 기록").click();
  await expect(page.getByRole("dialog")).toContainText("아빠가 했어요 · 08:00. 정말 한 번 더 했나요?");
  await submitDose(`${done}T20:00`, "토해서 다시");
  await expect(getDayEntries(page)).toContainText(
    /중복.*아빠가 했어요 · 08:00.*엄마도 했어요 · 20:00.*토해서 다시/,
  );
  await getButton(page, "되돌리기: 엄마").click();
  await expect(getDayEntries(page)).toHaveAttribute("data-state", "done");
});

test("the report counts and lists the doses of one task or one pet, and prints without the controls", async ({
  devices,
  family,
}) => {
  const { dad, mom, zone } = family;
  const schedule = { repeat: "daily", startDate: getLocalDate(family, 5) } as const;
  const pill = await createTask(family, "심장약", { subject: "코코", instructions: "반 알", schedule });
  const painkiller = await createTask(family, "진통제", {
    subject: "코코",
    schedule: { ...schedule, repeat: "as_needed" },
    minGapMinutes: 360,
  });
  await createTask(family, "화장실 청소", { subject: "나비", schedule });
  await pill.logCheck(dad, zone.getInstant(5, "08:00"), { note: "<b>잘 먹음</b>" });
  await pill.logCheck(dad, zone.getInstant(4, "08:00"));
  await pill.logCheck(mom, zone.getInstant(4, "09:00"), { doneAnyway: true, note: "몰랐어요" });
  await pill.logCheck(mom, zone.getInstant(2, "00:20"), { periodKey: getLocalDate(family, 3) });
  await pill.logCheck(mom, zone.getInstant(1, "08:00"), { tapId: "undone-tap" });
  await mom.call("undoCheck", { taskId: pill.taskId, tapId: "undone-tap" });
  await painkiller.logCheck(dad, zone.getInstant(2, "21:00"));

  const page = await devices.open(mom, family.getPath(`history/${pill.taskId}`));
  await page.getByRole("link", { name: "병원에 보여 줄 보고서" }).click();
  await expect(page.locator(".report-counts dd")).toHaveText(["4", "1", "1", "2", "0"]);
  await expect(page.locator(".dose-table tbody tr")).toHaveText([
    /완료08:00아빠<b>잘 먹음<\/b>/,
    /중복08:00아빠/,
    /중복09:00엄마몰랐어요/,
    /늦게 함.*00:20엄마/,
    /놓침/,
    /놓침/,
  ]);
  const csv = await readDownload(page, "CSV 내려받기");
  expect(csv.match(/,missed,/g)).toHaveLength(2);
  expect(csv).not.toContain("진통제");

  await page.getByLabel("시작일").fill(getLocalDate(family, 400));
  await expect(page.getByRole("alert")).toContainText("1년까지");
  await page.getByLabel("시작일").fill(getLocalDate(family, 3));
  await page.getByLabel("대상").selectOption("코코 · 모든 할 일");
  await expect(page.locator(".task-report h3")).toHaveText(["심장약", "진통제"]);
  await expect(page.locator(".report-counts dd")).toHaveText([..."11020", ..."10000"]);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".dose-table").first()).toBeVisible();
  await expect(page.locator("button, a, input, select").filter({ visible: true })).toHaveCount(0);
});

test("an early dose and an as-needed dose given anyway appear on their own days", async ({
  devices,
  family,
}) => {
  const { dad, mom, zone } = family;
  const fleaTreatment = await createTask(family, "구충제", {
    subject: "코코",
    schedule: { repeat: "daily", every: 30, anchor: "completion", startDate: getLocalDate(family, 31) },
  });
  const painkiller = await createTask(family, "진통제", {
    subject: "코코",
    schedule: { repeat: "as_needed" },
    minGapMinutes: 360,
  });
  await fleaTreatment.logCheck(dad, zone.getInstant(31, "09:00"));
  await painkiller.logCheck(dad, zone.getInstant(4, "23:00"));
  await painkiller.logCheck(mom, zone.getInstant(3, "03:00"), { doneAnyway: true });
  const date = getLocalDate(family, 3);

  const page = await devices.open(mom, family.getPath(`history/${fleaTreatment.taskId}?date=${date}`));
  await getButton(page, "기록 남기기").click();
  await getButton(page, "기록하기").click();
  await expect(getCalendarDay(page, date)).toContainText("완료");

  await page.goto(family.getPath(`history/${painkiller.taskId}?date=${date}`));
  await expect(getDayEntries(page)).toContainText(/중복.*엄마. 했어요 · 03:00/);

  await page.goto(family.getPath(`history/report?subject=코코&from=${date}`));
  await expect(page.locator(".dose-table tbody tr")).toHaveText([/완료12:00엄마/, /중복03:00엄마/]);
  await expect(page.locator(".report-counts dd")).toHaveText([..."10000", ..."10100"]);
});
