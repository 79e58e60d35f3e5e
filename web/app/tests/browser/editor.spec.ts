import { signIn } from "../support/accounts.ts";
import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton } from "../support/page.ts";
import { MINUTE_MS } from "../support/time.ts";

test("editing starts at the reading position, previews, and saves by Ctrl-S with its CRLF intact", async ({
  devices,
  family,
}) => {
  const lines = Array.from({ length: 300 }, (_, index) => `- **할 일** 항목 ${index}번`);
  const document = await createDocument(family, lines.join("\r\n"));
  const page = await devices.open(family.mom, document.path);
  const middleLine = page.getByRole("listitem").filter({ hasText: "항목 150번" });
  await middleLine.evaluate((element) => element.scrollIntoView());
  const editButton = getButton(page, "✏️ 편집");
  await expect(editButton).toBeInViewport();
  // `click` would scroll the page, because the button is inside its scroll padding.
  const { x, y } = (await editButton.boundingBox())!;
  await page.mouse.click(x + 20, y + 20);

  const { caretLine, firstVisibleLine } = await getEditor(page).evaluate((textarea: HTMLTextAreaElement) => ({
    caretLine: textarea.value.slice(0, textarea.selectionStart).split("\n").length - 1,
    firstVisibleLine: Math.round(textarea.scrollTop / parseFloat(getComputedStyle(textarea).lineHeight)),
  }));
  expect(Math.abs(caretLine - 150)).toBeLessThan(5);
  expect(Math.abs(firstVisibleLine - 150)).toBeLessThan(5);
  await page.keyboard.press("End");
  await page.keyboard.insertText(" 끝");
  await getButton(page, "미리 보기").click();
  await expect(page.getByRole("article")).toContainText(`${caretLine}번 끝`);
  await getButton(page, "미리 보기").click();
  await page.keyboard.press("Control+s");
  await expect(page.getByText("저장됨")).toBeVisible();
  const { content } = await family.dad.call("getRevision", { docId: document.docId, version: 2 });
  expect(content).toBe(lines.with(caretLine, `${lines[caretLine]} 끝`).join("\r\n"));

  await getButton(page, "저장").click();
  await expect(middleLine).toBeInViewport();
});

test("an idle editor warns and releases the lock to a watcher, and typing takes a free lock again", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family);
  const holder = await devices.openBlank();
  await holder.clock.install();
  await holder.goto(document.path);
  await signIn(holder, family.mom);
  await startEditing(holder);
  await getEditor(holder).fill("쓰다 만 글");
  const watcher = await devices.open(family.dad, document.path);
  await getButton(watcher, "알림 받기").click();
  await expect(holder.getByText("아빠님이 기다리고 있어요")).toBeVisible();

  await holder.clock.fastForward(5 * MINUTE_MS);
  await expect(holder.getByText("아직 편집 중인가요?")).toBeVisible();
  await holder.clock.fastForward(MINUTE_MS + 1_000);
  await expect(holder.getByText("자리를 비운 사이 편집 권한을 풀었어요")).toBeVisible();
  await expect(watcher.getByText("이제 내 차례예요")).toBeVisible();

  await holder.keyboard.insertText(" 이어서");
  await expect(holder.getByText("내가 편집 중")).toBeVisible();
  await expect(getEditor(holder)).toHaveValue("쓰다 만 글 이어서");
  await expect(watcher.getByText("🔒 엄마님이 편집 중")).toBeVisible();
});

test("deleting the document during an edit leaves a notice and the text", async ({ devices, family }) => {
  const { path, docId } = await createDocument(family);
  const page = await devices.open(family.mom, path, { permissions: ["clipboard-read", "clipboard-write"] });
  await startEditing(page);
  await getEditor(page).fill("아까운 글");
  await family.mom.call("releaseLock", { docId });
  await family.dad.call("deleteDocument", { docId });
  await expect(page.getByRole("alert")).toContainText("삭제되었거나");
  await getButton(page, "글 복사").click();
  await expect(getButton(page, "복사했어요")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("아까운 글");
});
