import { signIn } from "../support/accounts.ts";
import { createTask } from "../support/tasks.ts";
import { DAY_MS, HOUR_MS } from "../support/time.ts";
import type { TourContext } from "../support/tour.ts";

/** Creates twenty tasks of every kind for three pets, in the state of an ordinary evening. */
async function createPetTasks({ family, localize }: TourContext) {
  const { dad, mom, zone, groupId } = family;
  const subjects = [localize("Coco", "코코"), localize("Bori", "보리"), localize("Nabi", "나비")];
  for (const [index, subject] of subjects.entries()) {
    const createPetTask = (en: string, ko: string, settings: object) =>
      createTask(family, localize(en, ko), { subject, ...settings });
    const meals = await createPetTask("Meals", "밥", { schedule: { slots: ["07:00", "21:00"] } });
    if (index > 0) await meals.logCheck(mom, zone.getInstant(0, "07:10"));
    const walk = await createPetTask("Walk", "산책", {
      assignees: index === 0 ? [dad.uid, mom.uid] : [mom.uid, dad.uid],
    });
    if (index === 2) await walk.checkTask(mom);
    const fleaTreatment = await createPetTask("Flea treatment", "벼룩약", {
      schedule: { every: 30, anchor: "completion" },
    });
    await fleaTreatment.logCheck(dad, Date.now() - (index === 1 ? 33 : 12) * DAY_MS);
    await (await createPetTask("Brush", "빗질", { schedule: { repeat: "weekly" } })).checkTask(dad);
    await createPetTask("Bath", "목욕", { pausedUntil: zone.formatDate(Date.now() + 5 * DAY_MS) });
    const vaccineSchedule = {
      repeat: "monthly",
      every: 12,
      startDate: zone.formatDate(Date.now() + 50 * DAY_MS),
    } as const;
    await dad.call("createTask", {
      groupId,
      subject,
      title: localize("Vaccine", "예방 접종"),
      schedule: vaccineSchedule,
    });
  }
  const painkiller = await createTask(family, localize("Painkiller", "진통제"), {
    subject: subjects[0],
    instructions: localize("Half a tablet, with food", "반 알, 밥과 함께"),
    schedule: { repeat: "as_needed", maxPerDay: 3 },
    minGapMinutes: 360,
    stock: { count: 3, perCheck: 0.5, warnAt: 3 },
  });
  await painkiller.logCheck(mom, Date.now() - 2 * HOUR_MS);
  return createTask(family, localize("Heart pill", "심장약"), { subject: subjects[0], stock: { count: 12 } });
}

export async function visitScreens(context: TourContext) {
  const { page, family, localize, clickButton, visitScreen, visitDialog } = context;
  const heartPill = await createPetTasks(context);
  await signIn(page, family.dad);
  await visitScreen("today-pets", "[data-state=late]");
  await clickButton("Refill", "채우기");
  await visitDialog("refill");
  await clickButton("More for Coco · Meals", "코코 · 밥 더 보기");
  await visitScreen("slot-menu", "dialog");
  await clickButton("Pause", "잠시 쉬기");
  await visitDialog("pause", "[type=date]");

  await page.route("**/api/checkTask", (route) =>
    heartPill.logCheck(family.mom, Date.now() - HOUR_MS).then(() => route.continue()),
  );
  await clickButton("I did it: Coco · Heart pill", "했어요: 코코 · 심장약");
  await page.locator("[data-kind=lost]").waitFor();
  await page.getByRole("button", { name: localize("Mine", "내 차례만") }).click();
  await page.context().setOffline(true);
  await visitScreen("today-mine-disconnected", ".connectivity-notice.disconnected");
}
