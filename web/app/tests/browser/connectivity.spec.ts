import { signIn } from "../support/accounts.ts";
import { expect, test } from "../support/fixtures.ts";
import { openSection, waitForServiceWorker } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";

const TASK_TITLE = "인슐린";

test("on a link that hangs, the app opens from its cache, shows the time of its last update, and recovers", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, TASK_TITLE);
  const { page, link } = await devices.openLinked();
  const notice = page.locator(".connectivity-notice");
  await page.goto(family.todayPath);
  await signIn(page, family.mom);
  await getTapButton(page, TASK_TITLE).waitFor();
  await waitForServiceWorker(page);
  await expect(notice).toHaveCount(0);

  link.setState("hang");
  await task.checkTask(family.dad);
  await page.reload();
  // Firebase Auth's own timeout is 30 s, which is longer than that of these assertions.
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("아직 안 했어요");
  await expect(notice).toContainText(/최신 내용이 아닐 수 있어요. 마지막 업데이트: \d\d:\d\d/);
  await expect(notice).toContainText("서버에 연결되지 않아요.");
  await openSection(page, "그룹");
  await expect(notice).toBeVisible();
  await openSection(page, "오늘");

  link.setState("up");
  await expect(getTaskCard(page, TASK_TITLE)).toContainText("이미 아빠가 했어요");
  await expect(notice).toHaveCount(0);
});

test("an idle page detects a stream that hangs while navigator.onLine is true", async ({
  devices,
  family,
}) => {
  await createTask(family, TASK_TITLE);
  const { page, link } = await devices.openLinked();
  const notice = page.locator(".connectivity-notice");
  await page.clock.install();
  await page.goto(family.todayPath);
  await signIn(page, family.mom);
  await getTapButton(page, TASK_TITLE).waitFor();
  await expect(notice).toHaveCount(0);

  link.setState("hang");
  await page.clock.runFor(42_000);
  await expect(notice).toContainText("서버에 연결되지 않아요.", { timeout: 1_000 });
  link.setState("up");
  await expect(notice).toHaveCount(0);
});
