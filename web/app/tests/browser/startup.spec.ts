import type { Page } from "@playwright/test";
import { signIn } from "../support/accounts.ts";
import { listFirstLoadPaths } from "../support/build.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";

const SDK_CHUNK_PATTERN = "**/assets/sdk-*.js";

/** Delays every script that the first-load size excludes, until the returned function is called. */
async function delayLazyChunks(page: Page): Promise<() => void> {
  const firstLoadPaths = listFirstLoadPaths(await (await page.request.get("/")).text());
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route(
    ({ pathname }) => pathname.endsWith(".js") && !firstLoadPaths.includes(pathname),
    (route) => promise.then(() => route.continue()),
  );
  return resolve;
}

test("sign-in needs only the first-load scripts, and the Firestore SDK is requested before it", async ({
  devices,
  family,
}) => {
  await createTask(family, "산책");
  const page = await devices.openBlank();
  const releaseChunks = await delayLazyChunks(page);
  await Promise.all([
    page.waitForRequest(SDK_CHUNK_PATTERN),
    page.goto(family.todayPath, { waitUntil: "commit" }),
  ]);
  await signIn(page, family.mom);
  releaseChunks();
  await expect(getTapButton(page, "산책")).toBeVisible();
});

test("a cached Today sends a tap with only the first-load scripts, and updates once the Firestore SDK loads", async ({
  devices,
  family,
}) => {
  const [task, otherTask] = [await createTask(family, "산책"), await createTask(family, "밥 주기")];
  const page = await devices.open(family.mom, family.todayPath);
  const notice = page.locator(".connectivity-notice");
  await getTapButton(page, "산책").waitFor();
  await expect(notice).toHaveCount(0);
  // The cache is written 50 ms after a snapshot.
  await page.waitForTimeout(500);

  const releaseChunks = await delayLazyChunks(page);
  await page.reload({ waitUntil: "commit" });
  await getTapButton(page, "산책").click();
  await expect.poll(task.getCheck).toMatchObject({ byName: "엄마" });
  await otherTask.checkTask(family.dad);
  await expect(notice).toContainText("서버에 연결되지 않아요.");

  releaseChunks();
  await expect(getTaskCard(page, "밥 주기")).toContainText("이미 아빠가 했어요");
  await expect(notice).toHaveCount(0);
});

test("if the Firestore SDK fails to load, the app says so and a reload recovers", async ({
  devices,
  family,
}) => {
  await createTask(family, "산책");
  const page = await devices.openBlank();
  await page.route(SDK_CHUNK_PATTERN, (route) => route.abort(), { times: 1 });
  await page.goto(family.todayPath);
  await signIn(page, family.mom);
  await expect(page.getByRole("heading", { name: "화면을 열지 못했어요" })).toBeVisible();
  await getButton(page, "다시 열기").click();
  await expect(getTapButton(page, "산책")).toBeVisible();
});
