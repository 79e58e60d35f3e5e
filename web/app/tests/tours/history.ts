import { TASK_SAMPLES } from "../../src/features/demo/samples/tasks.ts";
import { signIn } from "../support/accounts.ts";
import { createTask, getLocalDate } from "../support/tasks.ts";
import { MINUTE_MS } from "../support/time.ts";
import type { TourContext } from "../support/tour.ts";

/** Creates a task with a done, late, skipped, missed and doubled day. */
async function createTaskWithHistory({ family, language, localize }: TourContext) {
  const { dad, mom, zone } = family;
  const { dog, coco, withFood } = TASK_SAMPLES[language];
  const task = await createTask(family, dog, {
    subject: coco,
    instructions: withFood,
    schedule: { repeat: "daily", startDate: getLocalDate(family, 6) },
  });
  for (const daysAgo of [6, 5, 4]) {
    const tappedAt = zone.getInstant(daysAgo, "18:10") + daysAgo * 25 * MINUTE_MS;
    await task.logCheck(daysAgo % 2 ? mom : dad, tappedAt, { skip: daysAgo === 4 });
  }
  await task.logCheck(mom, zone.getInstant(1, "00:20"), { periodKey: getLocalDate(family, 2) });
  await task.checkTask(mom, { tappedAt: Date.now() - 50 * MINUTE_MS });
  await task.checkTask(dad, {
    doneAnyway: true,
    note: localize("The bowl was empty", "그릇이 비어 있었어요"),
  });
  return task;
}

export async function visitScreens(context: TourContext) {
  const { page, family, localize, clickButton, visitScreen, visitDialog } = context;
  await signIn(page, family.dad);
  await visitScreen("history-empty", ".empty-state .lucide-calendar-days", family.getPath("history"));

  await visitScreen("task-form", ".preview li", family.getPath("tasks/new"));
  await clickButton("Add task", "추가하기");
  await visitScreen("task-form-error", ".field-error");
  await page.getByLabel(localize("As-needed medicine", "상비약")).check();
  await visitScreen("task-form-as-needed", ".preview ol:empty >> xpath=..");
  await page.getByRole("radio", { name: localize("Meals", "밥"), exact: true }).check();
  for (const summary of await page.locator("summary").all()) await summary.click();
  await visitScreen("task-form-expanded", ".preview li:has-text('19:00')");

  const { taskId } = await createTaskWithHistory(context);
  await visitScreen("history", ".list .list-item", family.getPath("history"));
  await clickButton("Download", "내려받기");
  await visitDialog("export");
  await visitScreen("task-history", ".plot circle", family.getPath(`history/${taskId}`));
  await visitScreen("report", ".dose-table", family.getPath(`history/report?task=${taskId}`));
}
