import type { Page } from "@playwright/test";
import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton } from "../support/page.ts";

const getContent = (page: Page) => page.locator(".document-content");
const getResults = (page: Page) => page.locator(".document b");

/** Records the ID of each document whose text the page requests from Firestore. */
function recordDownloads(page: Page): string[] {
  const docIds: string[] = [];
  page.on("request", (request) => {
    const body = decodeURIComponent(request.url().includes("/Listen/") ? (request.postData() ?? "") : "");
    for (const [, docId] of body.matchAll(/\/documents\/documents\/(\w+)/g)) docIds.push(docId);
  });
  return docIds;
}

const countCachedTexts = (page: Page) =>
  page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        const opening = indexedDB.open("dibs-search-1");
        opening.onsuccess = () => {
          const counting = opening.result.transaction("texts").objectStore("texts").count();
          counting.onsuccess = () => resolve(counting.result);
        };
      }),
  );

test("Markdown is formatted without loading an image, and a long document is formatted as it scrolls", async ({
  devices,
  family,
}) => {
  const filler = "회의에서 정한 내용을 적어 둡니다.\n".repeat(3_000);
  const text = `# 계획\n- [x] 약\n![사진](https://example.com/a.png) <img src="https://example.com/b.png">\n${filler}## 끝`;
  const { path } = await createDocument(family, text);
  const page = await devices.open(family.dad, path);
  await expect(getContent(page).getByRole("heading")).toHaveText(["계획"]);
  await expect(page.getByRole("checkbox", { name: "약" })).toBeChecked();
  await expect(page.getByRole("link", { name: "사진" })).toHaveAttribute("href", "https://example.com/a.png");
  await expect(getContent(page).locator("img")).toHaveCount(0);
  await getContent(page).locator("> div").last().scrollIntoViewIfNeeded();
  await expect(getContent(page).getByRole("heading", { name: "끝" })).toBeVisible();
});

test("search finds body text, is kept on Back, downloads each version once, and is erased on sign-out", async ({
  devices,
  family,
}) => {
  const handbook = await createDocument(family, "보일러는 지하실에", "Home handbook 2027");
  const vaccines = await createDocument(family, "Café 옆 병원에서 예방접종", "강아지");
  const page = await devices.open(family.dad, family.getPath("documents"));
  const downloads = recordDownloads(page);
  const searchBox = page.getByRole("searchbox");
  await searchBox.fill("접종 cafe");
  await expect(page.locator(".search-status")).toHaveText("문서 1개를 찾았어요.");
  await expect(page.locator(".snippet mark")).toHaveText(["Café", "접종"]);
  expect(downloads.toSorted()).toEqual([handbook.docId, vaccines.docId].toSorted());

  await getResults(page).click();
  await expect(getContent(page)).toContainText("예방접종");
  await page.goBack();
  await expect(searchBox).toHaveValue("접종 cafe");
  await expect(getResults(page)).toHaveText(["강아지"]);

  await page.reload();
  downloads.length = 0;
  await expect(getResults(page)).toHaveText(["강아지"]);
  await (
    await handbook.acquireLock(family.mom)
  )("cafe 접종 기록");
  await expect(getResults(page)).toHaveText(["Home handbook 2027", "강아지"]);
  expect(downloads).toEqual([handbook.docId]);

  await searchBox.clear();
  await (
    await vaccines.acquireLock(family.mom)
  )("구충제");
  await expect(getResults(page)).toHaveText(["강아지", "Home handbook 2027"]);
  await page.context().setOffline(true);
  await searchBox.fill("구충제");
  await expect(page.getByText("문서 1개의 최신 내용을 불러오지 못해서")).toBeVisible();
  await page.context().setOffline(false);
  await expect(getResults(page)).toHaveText(["강아지"]);

  await family.mom.call("deleteDocument", { docId: handbook.docId });
  await expect.poll(() => countCachedTexts(page)).toBe(1);
  await page.goto(family.getPath("settings"));
  await getButton(page, "로그아웃").click();
  await expect.poll(() => countCachedTexts(page)).toBe(0);
});

test("a version shows its changed words, and one press goes back to it unless someone is editing", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family, "내일 아침 약");
  await (
    await document.acquireLock(family.mom)
  )("내일 저녁 약");
  const page = await devices.open(family.dad, document.path);
  await page.getByRole("link", { name: "버전 기록" }).click();
  await expect(page.locator(".revision")).toHaveText([/버전 2엄마.*현재/, /버전 1아빠/]);
  await page.locator(".revision").first().click();
  await expect(page.locator(".changes").locator("del, ins")).toHaveText(["아침", "저녁"]);

  const saveDocument = await document.acquireLock(family.mom);
  await page.locator(".revision").last().click();
  await getButton(page, "이 버전으로 되돌리기").click();
  await expect(page.getByRole("alert")).toContainText("엄마님이 편집 중");
  await saveDocument("모레 저녁 약");
  await expect(page.locator(".revision")).toHaveCount(3);
  await getButton(page, "이 버전으로 되돌리기").click();
  await expect(getButton(page, "✏️ 편집")).toBeVisible();
  await expect(getContent(page)).toHaveText("내일 아침 약");
  const { revisions } = await family.dad.call("listRevisions", { docId: document.docId });
  expect(revisions.map(({ byName }) => byName)).toEqual(["아빠", "엄마", "엄마", "아빠"]);
});

test("a deletion can be undone, any member can restore from the trash, and only an owner can purge", async ({
  devices,
  family,
}) => {
  const { docId, path } = await createDocument(family, "지우면 안 되는 글");
  const momPage = await devices.open(family.mom, path);
  const deleteDocument = async () => {
    await getButton(momPage, "삭제").click();
    await getButton(momPage.getByRole("dialog"), "삭제").click();
  };
  await deleteDocument();
  await getButton(momPage, "삭제 취소").click();
  await expect(getContent(momPage)).toHaveText("지우면 안 되는 글");

  // The response arrives only after the user has opened the trash, and must not navigate away from it.
  await momPage.route("**/api/deleteDocument", async (route) => {
    const response = await route.fetch();
    await momPage.locator(".trash-entry").waitFor();
    await route.fulfill({ response });
  });
  const deletionResponse = momPage.waitForResponse("**/api/deleteDocument");
  await deleteDocument();
  await momPage.getByRole("link", { name: "휴지통" }).click();
  await (await deletionResponse).finished();
  await expect(momPage.locator(".trash-entry")).toContainText("엄마님이 삭제");
  await expect(getButton(momPage, "영구 삭제")).toHaveCount(0);
  await getButton(momPage, "되살리기").click();
  await momPage.getByRole("link", { name: "열기" }).click();
  await expect(getContent(momPage)).toHaveText("지우면 안 되는 글");

  await family.mom.call("deleteDocument", { docId });
  const dadPage = await devices.open(family.dad, family.getPath("documents/trash"));
  await getButton(dadPage, "영구 삭제").click();
  await getButton(dadPage.getByRole("dialog"), "영구 삭제").click();
  await expect(dadPage.getByText("휴지통이 비어 있어요")).toBeVisible();
  await expect(family.mom.call("restoreDocument", { docId })).rejects.toThrow();
});

test("a merge with many conflicts asks in pages, and applies nothing until each is answered", async ({
  devices,
  family,
}) => {
  const createText = (getAmount: (index: number) => string) =>
    Array.from({ length: 22 }, (_, index) => `${index}일 약 ${getAmount(index)}`).join("\n");
  const document = await createDocument(
    family,
    createText(() => "한알"),
  );
  const page = await devices.open(family.mom, document.path);
  await startEditing(page);
  await getEditor(page).fill(createText(() => "반알"));
  await family.mom.call("releaseLock", { docId: document.docId });
  await (
    await document.acquireLock(family.dad)
  )(createText(() => "두알"));
  await getButton(page, "합치기").click();

  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("group")).toHaveCount(20);
  await expect(dialog.getByRole("radio", { checked: true })).toHaveCount(0);
  await expect(getButton(dialog, "다음 부분")).toBeDisabled();
  for (const radio of await dialog.getByRole("radio", { name: "저장된 글" }).all()) await radio.check();
  await getButton(dialog, "다음 부분").click();
  await expect(dialog.getByRole("group")).toHaveCount(2);
  await getButton(dialog, "나머지는 내 글로").click();
  await expect(getEditor(page)).toHaveValue(createText((index) => (index < 20 ? "두알" : "반알")));
});
