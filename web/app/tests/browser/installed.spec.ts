import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, openSection, waitForServiceWorker } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";

const INSTALLED = { serviceWorkers: "allow", permissions: ["notifications"] } as const;

test("the app opens offline with its tasks and documents, and queues a tap", async ({ devices, family }) => {
  const task = await createTask(family, "밥 주기");
  const document = await createDocument(family, "오프라인에서도 읽혀요");
  const page = await devices.open(family.mom, document.path, INSTALLED);
  await page.getByRole("article").waitFor();
  await openSection(page, "오늘");
  await getTapButton(page, "밥 주기").waitFor();
  await waitForServiceWorker(page);

  await page.context().setOffline(true);
  await page.goto(document.path);
  await expect(page.getByRole("article")).toHaveText("오프라인에서도 읽혀요");
  await page.goto("/");
  await getTapButton(page, "밥 주기").click();
  await expect(getTaskCard(page, "밥 주기")).toContainText("내가 했어요");
  await page.reload();
  await expect(getTaskCard(page, "밥 주기").getByText("전송 대기 중")).toBeVisible();
  await page.context().setOffline(false);
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마" });
});

test("accepting an update reloads only that tab, and another tab keeps its editor", async ({
  devices,
  family,
}) => {
  const editingPage = await devices.open(family.mom, (await createDocument(family)).path, INSTALLED);
  await waitForServiceWorker(editingPage);
  await editingPage.reload();
  await startEditing(editingPage);
  const page = await editingPage.context().newPage();
  await page.goto(family.todayPath);
  await page.getByRole("navigation").waitFor();

  // A different script URL installs a second service worker version.
  await page.evaluate(() => navigator.serviceWorker.register("/sw.js?version=2"));
  await Promise.all([page.waitForEvent("load"), getButton(page, "다시 열기").click()]);
  await expect
    .poll(() => editingPage.evaluate(() => navigator.serviceWorker.controller?.scriptURL))
    .toContain("version=2");
  await getEditor(editingPage).fill("업데이트 뒤에 쓴 글");
  await expect(editingPage.getByText("내가 편집 중")).toBeVisible();
});
