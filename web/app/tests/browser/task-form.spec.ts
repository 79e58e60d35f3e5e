import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { getButton } from "../support/page.ts";
import { createTask, getLocalDate } from "../support/tasks.ts";

const selectRadio = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).check();
const expandSection = (page: Page, title: string) =>
  page.locator("summary").getByText(title, { exact: true }).click();
const navigateTo = (page: Page, path: string) =>
  page.evaluate((url) => history.pushState(null, "", url), path);

test("the form saves each kind of task, and rejects a contradiction at its field", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, family.getPath("tasks/new"));
  const preview = page.getByRole("region", { name: "다가오는 일정" });
  const expectRejection = async (label: string, message: string) => {
    await getButton(page, "추가하기").click();
    await expect(page.getByRole("alert")).toHaveText([new RegExp(message)]);
    await expect(page.getByLabel(label, { exact: true })).toBeFocused();
  };
  /** Submits the form, and returns the path at which the new task is edited. */
  const submitTask = async () => {
    const response = page.waitForResponse("**/api/createTask");
    await getButton(page, "추가하기").click();
    const { result } = await (await response).json();
    await page.waitForURL(/today$/);
    await navigateTo(page, family.getPath("tasks/new"));
    return family.getPath(`tasks/${result.taskId}/edit`);
  };

  await selectRadio(page, "밥");
  await page.getByLabel("누구를 위한 일인가요?").fill("Coco");
  await expect(preview.getByRole("listitem")).toHaveText([/07:00/, /19:00/, /07:00/, /19:00/]);
  await expandSection(page, "주기와 쉬는 날");
  await page.getByLabel("며칠에 한 번").fill("2");
  await expectRejection("며칠에 한 번", "매일 하는 일에만");
  await page.getByLabel("며칠에 한 번").fill("1");
  await page.getByLabel("세는 기준").selectOption("마지막으로 한 날");
  await expectRejection("세는 기준", "함께 쓸 수 없어요");
  await page.getByLabel("세는 기준").selectOption("시작일");
  await page.getByLabel("하는 일수").fill("7");
  await page.getByLabel("쉬는 일수").fill("7");
  await expandSection(page, "당번");
  await page.getByLabel("엄마").check();
  await page.getByLabel("아빠").check();
  await expandSection(page, "쉬는 기간");
  await page.getByLabel("쉬기 시작하는 날").fill(getLocalDate(family, -10));
  await page.getByLabel("다시 시작하는 날").fill(getLocalDate(family, -3));
  await expectRejection("다시 시작하는 날", "뒤의 날짜");
  await page.getByLabel("다시 시작하는 날").fill(getLocalDate(family, -17));
  const mealsPath = await submitTask();

  await selectRadio(page, "상비약");
  // The form takes a subject's spelling from the tasks that this device has received.
  await expect(page.locator('datalist option[value="Coco"]')).toBeAttached();
  await page.getByLabel("누구를 위한 일인가요?").fill(" coco");
  await expectRejection("최소 간격", "최소 간격이 있어야 해요");
  await page.getByLabel("최소 간격", { exact: true }).fill("6");
  await page.getByLabel("24시간 최대 횟수").fill("3");
  await expandSection(page, "재고");
  await page.getByLabel("남은 양").fill("10");
  await page.getByLabel("한 번에 쓰는 양").fill("0.5");
  const painkillerPath = await submitTask();

  await selectRadio(page, "월 1회 예방약");
  await expect(preview).toContainText("마지막으로 한 날부터 1개월 뒤");
  await page.getByLabel("세는 기준").selectOption("시작일");
  await selectRadio(page, "매년");
  await page.getByLabel("첫 예정일").fill("2090-03-05");
  await expect(preview.getByRole("listitem")).toHaveText([/^2090/, /^2091/, /^2092/, /^2093/]);
  await selectRadio(page, "매달");
  await page.getByLabel("주기가 시작되는 날").selectOption("둘째 ○요일");
  await page.getByLabel("요일", { exact: true }).selectOption("토요일");
  await expect(preview.getByRole("listitem").first()).toHaveText(/^3월 11일 \(토\)/);
  await submitTask();

  await navigateTo(page, mealsPath);
  await expect(preview).toContainText("7일 하고 7일 쉬기");
  await expect(page.getByText("엄마 → 아빠")).toBeVisible();
  await expect(page.getByLabel("쉬기 시작하는 날")).toHaveValue(getLocalDate(family, -10));

  // A dose that is given while the form is open must survive an edit of another stock setting.
  await navigateTo(page, painkillerPath);
  await expect(page.getByLabel("누구를 위한 일인가요?")).toHaveValue("Coco");
  await page.getByLabel("이만큼 남으면 알림").fill("2");
  await family.dad.call("checkTask", { taskId: painkillerPath.split("/").at(-2)!, tapId: "dose" });
  await selectRadio(page, "매일");
  await getButton(page, "저장").click();
  await page.waitForURL(/today$/);
  await navigateTo(page, painkillerPath);
  await expect(preview).toContainText("매일");
  await expect(page.getByLabel("남은 양")).toHaveValue("9.5");
  await expect(page.getByLabel("이만큼 남으면 알림")).toHaveValue("2");
});

test("the form previews the next date of a completion schedule from the last dose", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, "구충제", {
    schedule: { repeat: "daily", every: 30, anchor: "completion" },
  });
  await task.logCheck(family.dad, family.zone.getInstant(10, "09:00"));
  const page = await devices.open(family.mom, family.getPath(`tasks/${task.taskId}/edit`));
  const preview = page.getByRole("region", { name: "다가오는 일정" });
  const [, month, day] = getLocalDate(family, -20).split("-").map(Number);
  await expect(preview.getByRole("listitem")).toContainText(`${month}월 ${day}일`);

  await page.getByLabel("며칠에 한 번").fill("20");
  await expect(preview).toContainText("마지막으로 한 날부터 20일 뒤");
  await expect(preview.getByRole("listitem")).toHaveCount(0);
});
