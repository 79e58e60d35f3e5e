import type { Locator, Page } from "@playwright/test";
import { generateEmail, PASSWORD } from "../support/accounts.ts";
import { getEditor } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton } from "../support/page.ts";
import { createTask, getTapButton } from "../support/tasks.ts";

const MAX_TAB_PRESSES = 60;

/** Presses Tab until `target` has the focus. */
async function tabTo(target: Locator) {
  await target.waitFor();
  for (let pressCount = 0; pressCount < MAX_TAB_PRESSES; pressCount++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await target.page().keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

async function activateElement(target: Locator) {
  await tabTo(target);
  await target.page().keyboard.press("Enter");
}

async function typeInto(target: Locator, text: string) {
  await tabTo(target);
  await target.page().keyboard.press("ControlOrMeta+A");
  await target.page().keyboard.insertText(text);
}

const getSectionLink = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name });

test("by keyboard alone: sign up, join, tap, write, rename, leave, and create and delete a group", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, "산책");
  const page = await devices.openBlank({ viewport: { width: 1100, height: 800 } });
  const dialog = page.getByRole("dialog");
  await page.goto(`/join#${family.code}`);
  await activateElement(getButton(page, "처음이신가요? 가입하기"));
  await typeInto(page.getByLabel("이메일"), generateEmail());
  await typeInto(page.getByLabel("비밀번호"), PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "우리 집에 참여하기" }).waitFor();
  await typeInto(page.getByLabel("그룹에서 쓸 내 이름"), "이모");
  await page.keyboard.press("Enter");

  await activateElement(getTapButton(page, "산책"));
  await expect.poll(async () => (await task.getCheck())?.byName).toBe("이모");

  await activateElement(getSectionLink(page, "문서"));
  await activateElement(getButton(page, "첫 문서 만들기"));
  await typeInto(dialog.getByRole("textbox"), "장보기");
  await page.keyboard.press("Enter");
  await typeInto(getEditor(page), "우유");
  await activateElement(getButton(page, "저장"));
  await expect(getEditor(page)).toHaveCount(0);
  await expect(page.getByText("우유")).toBeVisible();

  await activateElement(getSectionLink(page, "그룹"));
  await activateElement(getButton(page, "내 이름 바꾸기"));
  await typeInto(dialog.getByRole("textbox"), "큰이모");
  await page.keyboard.press("Enter");
  await expect(page.getByText("큰이모 (나)")).toBeVisible();
  await expect(getButton(page, "내 이름 바꾸기")).toBeFocused();
  await activateElement(getButton(page, "그룹 나가기"));
  await activateElement(getButton(dialog, "그룹 나가기"));

  await page.getByRole("heading", { name: "그룹 만들기" }).waitFor();
  await expect(page.getByLabel("시간대")).toHaveValue("Asia/Seoul");
  await typeInto(page.getByLabel("그룹 이름"), "작업실");
  await typeInto(page.getByLabel("그룹에서 쓸 내 이름"), "나");
  await page.keyboard.press("Enter");
  await activateElement(getSectionLink(page, "그룹"));
  await activateElement(getButton(page, "나가고 그룹 삭제"));
  await expect(getButton(dialog, "작업실 내려받기")).toBeFocused();
  await typeInto(dialog.getByRole("textbox"), "작업실");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "그룹 만들기" })).toBeVisible();
});
