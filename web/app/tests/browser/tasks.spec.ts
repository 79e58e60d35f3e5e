import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { createFamily } from "../support/groups.ts";
import { getButton, openSection } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";

async function selectMenuItem(page: Page, title: string, item: string) {
  await getButton(page, `${title} 더 보기`).click();
  await getButton(page, item).click();
}

test("the form previews two daily slots, and a tap within the minimum gap requires confirmation", async ({
  devices,
}) => {
  const family = await createFamily({ hour: 15 });
  const page = await devices.open(family.mom, family.todayPath);
  await page.getByRole("link", { name: "첫 할 일 추가하기" }).click();
  await page.getByLabel("어떤 일인가요?").fill("  약  ");
  await page.getByLabel("하루에 여러 번").check();
  await page.getByText("최소 간격, 시작일과 종료일").click();
  await page.getByLabel("최소 간격", { exact: true }).fill("8");
  const periods = page.getByRole("region", { name: "다가오는 일정" }).getByRole("listitem");
  await expect(periods).toHaveText([/20:00/, /08:00/, /20:00/, /08:00/]);
  await getButton(page, "추가하기").click();
  await expect(getTaskCard(page, "약")).toContainText("20:00");

  await selectMenuItem(page, "약", "깜빡한 기록 남기기");
  await page.getByLabel("언제").fill(`${family.zone.formatDate()}T11:00`);
  await page.getByLabel("누가 했나요?").selectOption("아빠");
  await getButton(page, "기록하기").click();
  await expect(getTaskCard(page, "약")).toContainText("08:00아빠가 했어요 · 11:00");
  await getTapButton(page, "약").click();
  await expect(page.getByRole("dialog")).toContainText("아빠가 4시간 전에 했어요. 최소 간격은 8시간이에요.");
  await getButton(page, "취소").click();
  await getTapButton(page, "약").click();
  await getButton(page, "그래도 기록").click();
  await expect(getTaskCard(page, "약")).toContainText("최소 간격보다 짧았어요");
});

test("skip, undo, a tap for a non-member with a note, pause and resume", async ({ devices, family }) => {
  const task = await createTask(family, "산책");
  const page = await devices.open(family.mom, family.todayPath);
  await selectMenuItem(page, "산책", "이번엔 건너뛰기");
  await expect.poll(task.getCheck).toMatchObject({ skipped: true });
  await expect(getTaskCard(page, "산책")).toContainText("엄마가 건너뛰었어요");
  await getButton(page, "되돌리기: 엄마").click();

  await selectMenuItem(page, "산책", "메모를 남기거나 대신 체크하기");
  await page.getByLabel("누가 했나요?").selectOption("계정이 없는 사람");
  await page.getByLabel("이름").fill("삼촌");
  await page.getByLabel("메모").fill("<i>30분</i>");
  await getButton(page, "기록하기").click();
  await expect.poll(task.getCheck).toMatchObject({ by: null, byName: "삼촌", enteredByName: "엄마" });
  await expect(getTaskCard(page, "산책")).toContainText(/삼촌이 했어요.*<i>30분<\/i>.*엄마가 대신 입력/);

  await selectMenuItem(page, "산책", "잠시 쉬기");
  await getButton(page, "잠시 쉬기").click();
  await expect(getTaskCard(page, "산책")).toContainText(/삼촌이 했어요.*에 다시 시작해요/);
  await getButton(page, "지금 시작").click();
  await expect(getTaskCard(page, "산책")).toContainText(/삼촌이 했어요.*다음: /);
});

test("a new schedule and a new zone keep today's check", async ({ devices, family }) => {
  const task = await createTask(family, "청소");
  await task.checkTask(family.mom);
  const page = await devices.open(family.dad, family.todayPath);
  await selectMenuItem(page, "청소", "할 일 수정");
  await page.getByLabel("매주").check();
  await getButton(page, "저장").click();
  await expect(getTaskCard(page, "청소")).toContainText(/매주 · .* – .*이미 엄마가 했어요/);

  await openSection(page, "그룹");
  await page.getByLabel("시간대").selectOption("America/St_Johns");
  await getButton(page, "저장").click();
  await expect(page.getByText("저장했어요.")).toBeVisible();
  await openSection(page, "오늘");
  // The time stays in the zone in which the check was made.
  const time = family.zone.formatTime((await task.getCheck())!.at);
  await expect(getTaskCard(page, "청소")).toContainText(new RegExp(`이미 엄마가 했어요 · .*${time} [(]`));
});
