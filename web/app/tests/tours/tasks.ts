import { TASK_SAMPLES } from "../../src/features/demo/samples/tasks.ts";
import { signIn } from "../support/accounts.ts";
import { createTask } from "../support/tasks.ts";
import { DAY_MS, MINUTE_MS } from "../support/time.ts";
import type { TourContext } from "../support/tour.ts";

/** Creates tasks in every state. */
async function createSampleTasks({ family, language, localize }: TourContext) {
  const { dad, mom, zone } = family;
  const titles = TASK_SAMPLES[language];
  const dog = await createTask(family, titles.dog);
  const pills = await createTask(family, titles.pills, {
    schedule: { repeat: "daily", slots: ["08:00", "20:00"] },
    minGapMinutes: 900,
  });
  const plants = await createTask(family, titles.plants, { schedule: { repeat: "weekly" } });
  await createTask(family, localize("Clean the fish tank", "어항 청소"), {
    pausedUntil: zone.formatDate(Date.now() + 5 * DAY_MS),
  });
  for (const daysAgo of [4, 3, 1]) {
    const tappedAt = zone.getInstant(daysAgo, "18:10") + daysAgo * 25 * MINUTE_MS;
    await dog.logCheck(daysAgo % 2 ? mom : dad, tappedAt, { skip: daysAgo === 4 });
  }
  await pills.logCheck(mom, zone.getInstant(0, "08:05"));
  await plants.checkTask(mom, { note: localize("The fern looked dry", "고사리가 말라 있었어요") });
  await dog.checkTask(mom, { tappedAt: Date.now() - 50 * MINUTE_MS });
  await dog.checkTask(dad, { tappedAt: Date.now() - 20 * MINUTE_MS });
}

export async function visitScreens(context: TourContext) {
  const { page, family, language, clickButton, visitScreen, visitDialog } = context;
  const { pills } = TASK_SAMPLES[language];
  await signIn(page, family.dad);
  await visitScreen("today-empty", ".empty-state");

  await createSampleTasks(context);
  await visitScreen("today", ".duplicate-taps", family.todayPath);
  await clickButton(`I did it: ${pills}`, `했어요: ${pills}`);
  await visitDialog("gap-confirmation");
  await clickButton(`More for ${pills}`, `${pills} 더 보기`);
  await visitScreen("task-menu", "dialog");
  await clickButton("Log an earlier time", "깜빡한 기록 남기기");
  await visitDialog("log", "select");
  await visitScreen("inbox", ".notification-icon.tone-warn", family.getPath("inbox"));
}
