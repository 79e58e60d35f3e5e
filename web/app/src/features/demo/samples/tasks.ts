import type { Connection, CreateTask, LogCheck } from "@dibs/client";
import { getZoneFormat } from "@/lib/i18n/format";
import { addDays, MINUTE_MS } from "@/lib/time";
import type { SeedContext } from "./context";

export const TASK_SAMPLES = {
  en: {
    coco: "Coco",
    nabi: "Nabi",
    withFood: "Half a tablet, with food",
    dog: "Feed the dog",
    pills: "Grandma's medicine",
    plants: "Water the plants",
    walk: "Evening walk",
    fleaTreatment: "Flea treatment",
    painkiller: "Painkiller",
    grooming: "Grooming",
    vaccine: "Vaccine",
    supplement: "Joint supplement",
    limping: "Limping after the walk",
  },
  ko: {
    coco: "코코",
    nabi: "나비",
    withFood: "반 알, 밥과 함께",
    dog: "강아지 밥 주기",
    pills: "할머니 약 챙기기",
    plants: "화분에 물 주기",
    walk: "저녁 산책",
    fleaTreatment: "벼룩 예방약",
    painkiller: "진통제",
    grooming: "미용",
    vaccine: "예방 접종",
    supplement: "관절 영양제",
    limping: "산책 뒤에 다리를 절었어요",
  },
};

const DAYS_OF_HISTORY = 9;
const MISSED_DAYS_AGO = 6;
const DUPLICATE_DAYS_AGO = 2;

/** Creates one task of each kind, and a short history. */
export async function seedTasks({ dad, mom, language, timeZone, groupIds }: SeedContext): Promise<void> {
  const text = TASK_SAMPLES[language];
  const format = getZoneFormat(language, timeZone);
  const today = format.date(dad.now());
  const getInstant = (daysAgo: number, time: string) =>
    format.parseLocalDateTime(`${addDays(today, -daysAgo)}T${time}`);
  const createTask = async (name: keyof typeof text, settings: Omit<CreateTask, "groupId" | "title">) => {
    const args = { groupId: groupIds.family, requestId: name, title: text[name], ...settings };
    const { taskId } = await dad.call("createTask", args);
    return (person: Connection, details: Omit<LogCheck, "taskId">) =>
      person.call("logCheck", { taskId, ...details });
  };
  const { coco, nabi } = text;

  const logMeal = await createTask("dog", {
    subject: coco,
    schedule: { repeat: "daily", startDate: addDays(today, -DAYS_OF_HISTORY) },
  });
  await createTask("pills", {
    schedule: { repeat: "daily", slots: ["08:00", "20:00"] },
    minGapMinutes: 360,
    urgent: true,
  });
  await createTask("plants", { schedule: { repeat: "weekly" } });
  await createTask("walk", {
    subject: coco,
    schedule: { repeat: "daily" },
    remindAt: "19:00",
    assignees: [dad.uid, mom.uid].filter((uid) => uid !== null),
  });
  const logPainkiller = await createTask("painkiller", {
    subject: coco,
    instructions: text.withFood,
    schedule: { repeat: "as_needed", maxPerDay: 3, startDate: addDays(today, -DAYS_OF_HISTORY) },
    minGapMinutes: 360,
    stock: { count: 6, perCheck: 0.5, warnAt: 2 },
  });
  await createTask("grooming", {
    subject: coco,
    schedule: { repeat: "monthly", weekOfMonth: 2, weekday: 6 },
  });
  const logFleaTreatment = await createTask("fleaTreatment", {
    subject: nabi,
    schedule: {
      repeat: "daily",
      every: 30,
      anchor: "completion",
      startDate: addDays(today, -DAYS_OF_HISTORY),
    },
  });
  await createTask("supplement", {
    subject: nabi,
    schedule: { repeat: "daily", cycle: { onDays: 21, offDays: 7 } },
    stock: { count: 14, warnAt: 5 },
  });
  await createTask("vaccine", {
    subject: nabi,
    schedule: { repeat: "monthly", every: 12, startDate: addDays(today, 45) },
  });

  await logFleaTreatment(mom, { tapId: "sample", tappedAt: getInstant(DAYS_OF_HISTORY, "10:00") });
  await logPainkiller(dad, { tapId: "sample", tappedAt: getInstant(3, "20:30"), note: text.limping });
  for (let daysAgo = DAYS_OF_HISTORY; daysAgo > 0; daysAgo--) {
    const tappedAt = getInstant(daysAgo, "18:10") + ((daysAgo * 37) % 110) * MINUTE_MS;
    if (daysAgo !== MISSED_DAYS_AGO)
      await logMeal(daysAgo % 2 ? mom : dad, { tapId: `sample-${daysAgo}`, tappedAt });
    if (daysAgo === DUPLICATE_DAYS_AGO)
      await logMeal(mom, { tapId: "sample-twice", tappedAt: tappedAt + 95 * MINUTE_MS });
  }
}
