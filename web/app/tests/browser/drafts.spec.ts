import { signIn } from "../support/accounts.ts";
import { countStoredDrafts, createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, openSection, readDownload, waitForServiceWorker } from "../support/page.ts";

test("a failed save shows a warning, offers a download, and succeeds after reconnecting", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, (await createDocument(family)).path);
  await startEditing(page);
  await getEditor(page).fill("터널에서 쓴 글");
  await page.route("**/api/saveDocument", (route) => route.abort());
  await getButton(page, "저장").click();
  await expect(page.getByText("⚠️ 연결 상태 불안정", { exact: true })).toBeVisible();
  await expect(page.getByText("변경 사항이 저장되지 않을 수 있습니다.", { exact: true })).toBeVisible();
  expect(await readDownload(page, "로컬에 저장")).toBe("터널에서 쓴 글");

  await getButton(page, "다시 연결").click();
  await page.unrouteAll();
  await expect(page.getByRole("article")).toHaveText("터널에서 쓴 글");
  await expect(page.getByText("저장하지 않은 글이 있어요")).toHaveCount(0);
});

test("a draft is offered after a reload, and merges with what was saved meanwhile", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family, "우유\n달걀\n빵\n사과\n두부");
  const page = await devices.open(family.mom, document.path);
  await startEditing(page);
  await getEditor(page).fill("우유 2개\n달걀\n빵\n사과\n연두부");
  await page.reload();
  await family.mom.call("releaseLock", { docId: document.docId });
  await (
    await document.acquireLock(family.dad)
  )("우유\n달걀\n식빵\n사과\n순두부");

  await getButton(page, "이어 쓰기").click();
  await getButton(page, "합치기").click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText([/연두부/, /순두부/, /순두부\s연두부/]);
  await page.getByRole("radio", { name: "둘 다" }).check();
  await getButton(page, "이대로 합치기").click();
  await getButton(page, "합치기 취소").click();
  await expect(getEditor(page)).toHaveValue("우유 2개\n달걀\n빵\n사과\n연두부");
  await getButton(page, "합치기").click();
  await page.getByRole("radio", { name: "둘 다" }).check();
  await getButton(page, "이대로 합치기").click();
  const merged = "우유 2개\n달걀\n식빵\n사과\n순두부\n연두부";
  await expect(getEditor(page)).toHaveValue(merged);
  await getButton(page, "저장").click();
  await expect(page.getByRole("article")).toHaveText(merged);
});

test("the draft of a deleted document can be downloaded", async ({ devices, family }) => {
  const { path, docId } = await createDocument(family);
  const page = await devices.open(family.mom, path);
  await startEditing(page);
  await getEditor(page).fill("아까운 글");
  await openSection(page, "오늘");
  await expect.poll(async () => (await family.dad.call("deleteDocument", { docId })).status).toBe("deleted");
  await openSection(page, "문서");
  await expect(page.getByText("‘회의록’에 저장하지 않은 글")).toBeVisible();
  expect(await readDownload(page, "로컬에 저장")).toBe("아까운 글");
});

test("a new document opens for editing; oversized text is rejected and stays in the editor", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, family.getPath("documents"));
  await getButton(page, "첫 문서 만들기").click();
  await page.keyboard.insertText("장보기");
  await page.keyboard.press("Enter");
  await getEditor(page).fill("가".repeat(270_000));
  await getButton(page, "저장").click();
  await expect(page.getByRole("alert")).toContainText("글이 너무 길어");
  expect(await getEditor(page).inputValue()).toHaveLength(270_000);

  await getButton(page, "취소").click();
  await getButton(page.getByRole("dialog"), "버리기").click();
  await getButton(page, "삭제").click();
  await getButton(page.getByRole("dialog"), "삭제").click();
  await expect(getButton(page, "첫 문서 만들기")).toBeVisible();
});

test("one press moves the lock and the text to another device or tab, and no copy is left", async ({
  devices,
  family,
}) => {
  const { path, docId } = await createDocument(family);
  const [laptop, phone] = await Promise.all([1, 2].map(() => devices.open(family.mom, path)));
  await startEditing(laptop);
  await getEditor(laptop).fill("첫 줄\n노트북");
  await getButton(phone, "여기서 이어 쓰기").click();
  await expect(getEditor(phone)).toHaveValue("첫 줄\n노트북");
  await expect(laptop.getByText("다른 탭이나 기기에서 내가 편집 중")).toBeVisible();

  await getEditor(phone).fill("첫 줄\n노트북과 폰");
  const secondTab = await phone.context().newPage();
  await secondTab.goto(path);
  await expect(secondTab.locator(".banner")).toHaveCount(1);
  await expect(getButton(secondTab, "버리기")).toHaveCount(0);
  await getButton(secondTab, "여기서 이어 쓰기").click();
  await expect(getEditor(secondTab)).toHaveValue("첫 줄\n노트북과 폰");
  await getButton(secondTab, "저장").click();
  for (const page of [secondTab, phone, laptop]) {
    await expect(page.getByRole("article")).toHaveText("첫 줄\n노트북과 폰");
    await expect.poll(() => countStoredDrafts(page)).toBe(0);
  }
  expect((await family.mom.call("listDrafts", { docId })).drafts).toEqual([]);
});

test("a pending save cannot be discarded, and is sent after the user has left the editor", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, (await createDocument(family)).path);
  await startEditing(page);
  await getEditor(page).fill("터널에서 쓴 글");
  await page.route("**/api/saveDocument", (route) => route.abort());
  await getButton(page, "저장").click();
  await getButton(page, "취소").click();
  await expect(page.getByRole("dialog")).toContainText("저장을 보내는 중이에요");
  await getButton(page, "편집 화면 나가기").click();
  await expect(page.locator(".banner")).toContainText("저장을 보내는 중이에요");
  await expect(getButton(page, "버리기")).toHaveCount(0);
  await openSection(page, "문서");
  const row = page.getByRole("link", { name: "회의록" });
  await expect(row).toContainText("쓰던 글 있음");

  await page.unrouteAll();
  await expect(row).not.toContainText(/쓰던 글 있음|편집 중/);
  await row.click();
  await expect(page.getByRole("article")).toHaveText("터널에서 쓴 글");
});

test("a draft continued offline saves past its own dead lock, and a lost response leaves no draft", async ({
  devices,
  family,
}) => {
  const { path } = await createDocument(family);
  const { page, link } = await devices.openLinked();
  await page.goto(path);
  await signIn(page, family.mom);
  await waitForServiceWorker(page);
  await startEditing(page);
  await getEditor(page).fill("터널에서 쓴 글");
  link.setState("reset");
  await page.reload();
  await getButton(page, "여기서 이어 쓰기").click();
  await expect(page.getByText("⚠️ 연결 상태 불안정")).toBeVisible();
  link.setState("up");
  await getButton(page, "저장").click();
  await expect(page.getByRole("article")).toHaveText("터널에서 쓴 글");

  await startEditing(page);
  await getEditor(page).fill("응답을 못 받은 글");
  link.setState("lose_responses");
  await getButton(page, "저장").click();
  await expect(page.getByText("⚠️ 연결 상태 불안정")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("article")).toHaveText("응답을 못 받은 글");
  await expect.poll(() => countStoredDrafts(page)).toBe(0);
});
