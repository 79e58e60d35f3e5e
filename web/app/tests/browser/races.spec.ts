import { createDocument, getEditor } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, synchronizeRequests } from "../support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../support/tasks.ts";

test("of two concurrent Edit clicks one acquires the lock, and the other user sees the holder and the save", async ({
  devices,
  family,
}) => {
  const document = await createDocument(family);
  const people = [family.dad, family.mom];
  const pages = await Promise.all(people.map((person) => devices.open(person, document.path)));
  await synchronizeRequests(pages, "acquireLock");
  await Promise.all(pages.map((page) => getButton(page, "✏️ 편집").click()));

  const countEditors = () => Promise.all(pages.map((page) => getEditor(page).count()));
  await expect.poll(countEditors).toContain(1);
  const winnerIndex = (await countEditors()).indexOf(1);
  const [winner, loser] = [pages[winnerIndex], pages[1 - winnerIndex]];
  await expect(loser.getByText(`🔒 ${people[winnerIndex].name}님이 편집 중 (방금 시작)`)).toBeVisible();
  await expect(loser.getByText(`${people[winnerIndex].name}님이 먼저 편집을 시작했어요.`)).toBeVisible();
  await expect(loser.getByText("읽기 전용 모드로 표시됩니다.", { exact: true })).toBeVisible();
  await expect(getEditor(loser)).toHaveCount(0);
  await getButton(loser, "새로고침").click();

  await getEditor(winner).fill("<b>굵게</b> 아님");
  await getButton(winner, "저장").click();
  await expect(loser.getByRole("article")).toHaveText("<b>굵게</b> 아님");
  await expect(loser.getByText("🔒")).toHaveCount(0);
});

test("two concurrent taps create one check, which the loser sees until it is undone", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, "밥 주기");
  const pages = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, family.todayPath)),
  );
  await synchronizeRequests(pages, "checkTask");
  await Promise.all(pages.map((page) => getTapButton(page, "밥 주기").click()));

  await expect.poll(task.getCheck).not.toBeNull();
  const check = (await task.getCheck())!;
  const [winner, loser] = check.by === family.dad.uid ? pages : pages.toReversed();
  // The devices' time zone is Asia/Seoul, which differs from the group's.
  const time = family.zone.formatTime(check.at);
  await expect(getTaskCard(loser, "밥 주기")).toContainText(`이미 ${check.byName}가 했어요 · ${time}`);
  await expect(getTaskCard(winner, "밥 주기")).toContainText(`내가 했어요 · ${time}`);
  await expect(loser.getByRole("alert")).toHaveCount(0);
  expect(check.alsoBy).toEqual([]);

  await expect(loser.locator(".tap-messages")).toContainText("간발의 차이로");

  await getButton(winner, `되돌리기: ${check.byName}`).click();
  await expect(getTaskCard(loser, "밥 주기")).toContainText("아직 안 했어요");
  await expect(loser.locator("[data-tap-id]")).toHaveCount(0);
  await loser.reload();
  await expect(getTapButton(loser, "밥 주기")).toBeEnabled();

  await getTapButton(winner, "밥 주기").click();
  await getButton(loser, "나도 했어요").click();
  await getButton(loser.getByRole("dialog"), "나도 했어요").click();
  await expect(winner.getByRole("alert")).toHaveText("두 번 했어요");
});

test("the demo's personas are separate accounts in two windows of one browser", async ({ devices }) => {
  const dad = await devices.openBlank();
  await dad.goto("/");
  await getButton(dad, "아빠").click();
  await expect(getTaskCard(dad, "강아지 밥 주기")).toBeVisible({ timeout: 60_000 });
  await dad.getByRole("link", { name: "문서" }).click();
  await dad.getByRole("link", { name: "주말 여행 계획" }).click();
  const [mom] = await Promise.all([
    dad.context().waitForEvent("page"),
    getButton(dad, "새 창에서 엄마로 열기").click(),
  ]);
  await expect(mom.getByRole("link", { name: "엄마 설정" })).toBeVisible();
  await getButton(mom, "✏️ 편집").waitFor();

  await getButton(dad, "두 창에서 동시에 누르기").click();
  const countRejections = () =>
    Promise.all([dad, mom].map((page) => page.getByText("먼저 편집을 시작했어요").count()));
  await expect.poll(countRejections).toContain(1);
  const winner = (await countRejections())[0] ? mom : dad;
  await getButton(winner, "취소").click();
  await expect((winner === mom ? dad : mom).getByText("🔒")).toHaveCount(0);
  await dad.reload();
  await expect(dad.getByRole("link", { name: "아빠 설정" })).toBeVisible();
});
