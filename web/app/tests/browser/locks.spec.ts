import type { Route } from "@playwright/test";
import { signIn } from "../support/accounts.ts";
import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { createFamily } from "../support/groups.ts";
import { getButton, openSection } from "../support/page.ts";
import { HOUR_MS, MINUTE_MS } from "../support/time.ts";

test("the editor opens on the version returned by acquireLock, not the displayed one", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family, "셋째 판");
  const page = await devices.open(family.mom, document.path);
  await page.route("**/api/acquireLock", async (route) => {
    await (
      await document.acquireLock(family.dad)
    )("넷째 판");
    await route.continue();
  });
  await startEditing(page);
  expect(await getEditor(page).inputValue()).toBe("넷째 판");
});

test("an expired lock hides its banner and can be acquired", async ({ devices, family }) => {
  const document = await createDocument(family);
  await document.acquireLock(family.dad);
  const page = await devices.open(family.mom, document.path);
  await expect(page.getByText("🔒")).toBeVisible();
  await document.backdateLock(30 * MINUTE_MS - 2_000);
  await expect(page.getByText("🔒")).toHaveCount(0);
  await startEditing(page);
  await expect(page.getByText("내가 편집 중")).toBeVisible();
});

test("closing the tab releases the lock", async ({ devices, family }) => {
  const document = await createDocument(family);
  const [holder, other] = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, document.path)),
  );
  await startEditing(holder);
  await expect(other.getByText("🔒")).toBeVisible();
  await holder.close({ runBeforeUnload: true });
  await expect(other.getByText("🔒")).toHaveCount(0);
});

test("a holder can move the lock from an unresponsive device to another", async ({ devices, family }) => {
  const document = await createDocument(family);
  await document.acquireLock(family.mom);
  const phone = await devices.open(family.mom, document.path);
  await getButton(phone, "여기서 이어 쓰기").click();
  await getEditor(phone).fill("폰에서");
  await getButton(phone, "저장").click();
  await expect(phone.getByRole("article")).toHaveText("폰에서");
});

test("a takeover notifies the holder without interrupting IME composition", async ({ devices, family }) => {
  const document = await createDocument(family, "");
  const [owner, holder] = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, document.path)),
  );
  await startEditing(holder);
  const keyboard = await holder.context().newCDPSession(holder);
  const composeText = (text: string) =>
    keyboard.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await holder.keyboard.insertText("안녕 ");
  await composeText("하");

  await getButton(owner, "편집 가져오기").click();
  await getButton(owner.getByRole("dialog"), "편집 가져오기").click();
  await expect(holder.getByRole("alert")).toContainText("지금은 아빠님이 편집 중이에요");
  // If the composition had been interrupted, this would be appended to 하 instead of replacing it.
  await composeText("한");
  await holder.keyboard.insertText("한");
  await holder.keyboard.insertText("글");
  await expect(getEditor(holder)).toBeFocused();
  await expect(getEditor(holder)).toHaveValue("안녕 한글");
  await expect(getButton(holder, "편집 가져오기")).toHaveCount(0);
  await getButton(holder, "저장").click();
  await expect(holder.getByText("다른 곳에서 편집 중이라 저장하지 못했어요.")).toBeVisible();
  await expect(getEditor(holder)).toHaveValue("안녕 한글");
});

for (const skew of [2 * HOUR_MS, -2 * HOUR_MS]) {
  test(`on a device whose clock is ${skew / HOUR_MS} hours off, a lock's age and expiry are correct`, async ({
    devices,
  }) => {
    const team = await createFamily({ names: ["김철수", "이영희"] });
    const document = await createDocument(team);
    await document.acquireLock(team.dad);
    const page = await devices.open(team.mom, document.path);
    await page.clock.setSystemTime(Date.now() + skew);
    await document.backdateLock(10 * MINUTE_MS + 2_000);
    await page.reload();
    await expect(page.getByText("🔒 김철수님이 편집 중 (10분 전 시작)", { exact: true })).toBeVisible();
    await document.backdateLock(31 * MINUTE_MS);
    await expect(page.getByText("🔒")).toHaveCount(0);
  });
}

test("a tab suspended for 40 minutes verifies its lock before showing it as held", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family);
  const page = await devices.openBlank();
  await page.clock.install();
  await page.goto(document.path);
  await signIn(page, family.mom);
  await startEditing(page);
  await getEditor(page).fill("자기 전에 쓴 글");
  const renewal = new Promise<Route>((resolve) => void page.route("**/api/renewLock", resolve));

  await page.clock.fastForward(40 * MINUTE_MS);
  await expect(page.getByText("편집 권한 확인 중…")).toBeVisible();
  await expect(page.getByText("내가 편집 중")).toHaveCount(0);
  await (await renewal).continue();
  await expect(page.getByText("내가 편집 중")).toBeVisible();
  await expect(getEditor(page)).toHaveValue("자기 전에 쓴 글");
});

test("a watcher is notified when the lock is released, and can acquire it", async ({ devices, family }) => {
  const document = await createDocument(family);
  const [holder, watcher] = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, document.path)),
  );
  await startEditing(holder);
  const waiting = holder.getByText("엄마님이 기다리고 있어요");
  await getButton(watcher, "알림 받기").click();
  await expect(waiting).toBeVisible();
  await getButton(watcher, "알림 끄기").click();
  await expect(waiting).toHaveCount(0);
  await getButton(watcher, "알림 받기").click();
  await expect(waiting).toBeVisible();
  await openSection(watcher, "문서");
  await expect(watcher.getByRole("link", { name: "회의록" })).toContainText("아빠님이 편집 중");

  await getEditor(holder).fill("다 썼어요");
  await getButton(holder, "저장").click();
  const unread = watcher.getByRole("link", { name: /알림 1/ });
  await unread.click();
  await watcher.getByRole("link", { name: "이제 편집할 수 있어요" }).click();
  await startEditing(watcher);
  await expect(getEditor(watcher)).toHaveValue("다 썼어요");
  await expect(unread).toHaveCount(0);
});
