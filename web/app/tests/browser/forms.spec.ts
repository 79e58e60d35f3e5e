import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { getButton, openSection } from "../support/page.ts";
import { getTaskCard } from "../support/tasks.ts";

/** Submits a form whose request reaches the server and whose response is lost. */
async function submitAndLoseResponse(page: Page, operation: string, submitLabel: string) {
  await page.route(`**/api/${operation}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await getButton(page, submitLabel).last().click();
  await expect(page.getByRole("alert")).toContainText("서버에 연결하지 못했어요");
}

test("a form corrected after a lost response leaves one record, with the corrected values", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, "/new");
  await page.getByLabel("그룹 이름").fill("오타");
  await page.getByLabel("내 이름").fill("엄마");
  await submitAndLoseResponse(page, "createGroup", "만들기");
  await page.getByLabel("그룹 이름").fill("외갓집");
  await getButton(page, "만들기").click();
  await page.locator(".group-switcher", { hasText: "외갓집" }).click();
  await expect(page.getByRole("dialog")).toContainText("우리 집");
  await expect(page.getByRole("dialog")).not.toContainText("오타");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "첫 할 일 추가하기" }).click();
  await page.getByLabel("어떤 일인가요?").fill("오타");
  await submitAndLoseResponse(page, "createTask", "추가하기");
  await page.getByLabel("어떤 일인가요?").fill("목욕");
  await page.getByLabel("매주").check();
  await getButton(page, "추가하기").click();
  await expect(getTaskCard(page, "목욕")).toContainText("매주");
  await expect(page.getByRole("main")).not.toContainText("오타");

  await openSection(page, "문서");
  await page.getByRole("button", { name: "문서" }).first().click();
  await page.getByLabel("제목", { exact: true }).fill("오타");
  await submitAndLoseResponse(page, "createDocument", "만들기");
  await page.getByLabel("제목", { exact: true }).fill("장보기");
  await getButton(page, "만들기").last().click();
  await page.waitForURL(/documents\/./);
  await openSection(page, "문서");
  await expect(page.locator(".list-item")).toHaveText([/장보기/]);
});

test("a rejected value is explained once, at its field, in the app's language", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, family.getPath("tasks/new"));
  const expectFieldError = async (label: string, message: string) => {
    await getButton(page, "추가하기").click();
    await expect(page.getByLabel(label)).toBeFocused();
    await expect(page.getByRole("alert")).toHaveText([new RegExp(message)]);
    await expect(page.getByLabel(label)).toHaveAccessibleDescription(new RegExp(message));
  };
  await expectFieldError("어떤 일인가요?", "이 칸을 채워 주세요");
  await page.getByLabel("어떤 일인가요?").fill("\u200b");
  await expectFieldError("어떤 일인가요?", "눈에 보이는 글자");
  await page.getByLabel("어떤 일인가요?").fill("약");
  const disclosure = page.locator("summary", { hasText: "종료일" });
  await disclosure.click();
  await page.getByLabel("종료일").fill("2020-01-01");
  await disclosure.click();
  await expectFieldError("종료일", "끝나는 날이 시작하는 날보다 빨라요");
});
