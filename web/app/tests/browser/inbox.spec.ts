import { readFields, writeDocuments } from "../support/admin.ts";
import { expect, test } from "../support/fixtures.ts";
import { navigateTo, openSection } from "../support/page.ts";
import { createTask } from "../support/tasks.ts";
import { DAY_MS } from "../support/time.ts";

function writeReminder(uid: string, groupId: string, taskId: string, at: number, periodKey?: string) {
  return writeDocuments({
    [`users/${uid}/notifications/reminder`]: {
      kind: { stringValue: "task_due" },
      groupId: { stringValue: groupId },
      taskId: { stringValue: taskId },
      title: { stringValue: "밥 주기" },
      at: { integerValue: at },
      createdAt: { timestampValue: new Date(at).toISOString() },
      read: { booleanValue: false },
      ...(periodKey && { periodKey: { stringValue: periodKey } }),
    },
  });
}

test("an inbox entry names its group, follows its task, and opens the day that it is about", async ({
  devices,
  family,
}) => {
  const { dad, mom, groupId, zone } = family;
  const [meal, pill] = [await createTask(family, "밥 주기"), await createTask(family, "약 먹이기")];
  // A reminder in format 1, which has no period key.
  await writeReminder(mom.uid, groupId, meal.taskId, Date.now());
  const page = await devices.open(mom, family.getPath("inbox"));
  const reminder = page.getByRole("listitem").filter({ hasText: "할 시간 알림" });
  await expect(reminder).toContainText("우리 집");
  await expect(reminder.getByRole("img", { name: "읽지 않음" })).toBeVisible();

  await meal.checkTask(dad, { tapId: "mistake" });
  await expect(reminder).toContainText("아빠가 했어요");
  await expect(reminder.getByRole("img", { name: "읽지 않음" })).toBeHidden();
  await dad.call("undoCheck", { taskId: meal.taskId, tapId: "mistake" });
  await expect(reminder).not.toContainText("아빠가 했어요");
  await expect(page.getByRole("listitem").filter({ hasText: "그 뒤에 취소됐어요" })).toContainText(
    "아빠가 했어요",
  );

  const tappedAt = Date.now() - 3 * DAY_MS;
  await pill.logCheck(dad, tappedAt);
  const loggedEntry = page.getByRole("link", { name: /약 먹이기/ });
  await loggedEntry.click();
  await expect(page).toHaveURL(new RegExp(`history/${pill.taskId}\\?date=${zone.formatDate(tappedAt)}`));
  await dad.call("deleteTask", { taskId: pill.taskId });
  await openSection(page, "알림");
  await expect(loggedEntry).toContainText("지금은 삭제된 할 일이에요");
});

test("a reminder still shows as done after later checks have displaced its own", async ({
  devices,
  family,
}) => {
  const { dad, mom, groupId, zone } = family;
  const task = await createTask(family, "밥 주기");
  const remindedAt = Date.now() - 6 * DAY_MS;
  for (let day = 0; day < 6; day++) await task.logCheck(mom, remindedAt + day * DAY_MS, { forUid: dad.uid });
  await writeReminder(mom.uid, groupId, task.taskId, remindedAt, zone.formatDate(remindedAt));
  const page = await devices.open(mom, family.getPath("inbox"));
  await expect(page.getByRole("listitem").filter({ hasText: "할 시간 알림" })).toContainText("아빠가 했어요");
});

test("a notification setting is saved even if the page is left at once, and equal times are not", async ({
  devices,
  family,
}) => {
  const readSettings = async () => JSON.stringify(await readFields(`notificationSettings/${family.mom.uid}`));
  const page = await devices.open(family.mom, family.getPath("settings"));
  await page.getByLabel("누군가 할 일을 했을 때").uncheck();
  await expect(page.getByText("저장했어요.")).toBeVisible();
  await page.getByLabel("종료").fill("22:00");
  await expect(page.getByRole("alert")).toContainText("저장하지 않았어요");
  await page.getByLabel("종료").fill("06:15");
  await navigateTo(page, family.todayPath);
  await expect.poll(readSettings).toMatch(/^(?=.*task_checked)(?=.*06:15)/);
});
