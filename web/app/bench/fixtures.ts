import { signUp } from "../tests/support/accounts.ts";
import { readFields, writeDocuments } from "../tests/support/admin.ts";
import type { Family } from "../tests/support/groups.ts";
import { createTask, type TestTask } from "../tests/support/tasks.ts";
import { DAY_MS } from "../tests/support/time.ts";

export const createRange = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Generates Korean and English paragraphs of about `bytes` bytes in UTF-8. */
export function generateText(bytes: number): string {
  const generateParagraph = (index: number) =>
    `${index}. 회의에서 정한 내용을 적어 둡니다. The quick brown fox jumps over the lazy dog.\n\n`;
  return createRange(Math.floor(bytes / Buffer.byteLength(generateParagraph(1_000))))
    .map(generateParagraph)
    .join("");
}

export async function addTasks(family: Family, count: number) {
  const tasks = [];
  for (const index of createRange(count))
    tasks.push(await createTask(family, `할 일 ${index}`, { minGapMinutes: 0 }));
  return tasks;
}

export async function addMembers({ code }: Family, count: number) {
  for (const index of createRange(count)) {
    const person = await signUp(`멤버 ${index}`);
    await person.call("joinGroup", { code, memberName: person.name });
  }
}

/**
 * Copies one check and its act to each of `days` earlier days. Direct writes avoid a notification per check.
 */
export async function addHistory({ dad, zone }: Family, task: TestTask, days: number) {
  await task.logCheck(dad, zone.getInstant(1, "09:00"));
  const { id, tapId, at, period } = (await task.getCheck(1))!;
  const originals = {
    checks: await readFields(`checks/${id}`),
    acts: await readFields(`acts/${task.taskId}_${tapId}`),
  };
  const copies = createRange(days).flatMap((index) => {
    const offsetMs = (index + 1) * DAY_MS;
    const key = zone.formatDate(at - offsetMs);
    const encodeInstant = (value: number) => ({ integerValue: value - offsetMs });
    const shared = {
      tapId: { stringValue: key },
      period: {
        mapValue: {
          fields: {
            key: { stringValue: key },
            start: encodeInstant(period.start),
            end: encodeInstant(period.end),
          },
        },
      },
    };
    const name = { stringValue: `${task.taskId}_${key}` };
    const checkedAt = { timestampValue: new Date(at - offsetMs).toISOString() };
    return [
      [`checks/${name.stringValue}`, { ...originals.checks, ...shared, id: name, checkedAt }],
      [
        `acts/${name.stringValue}`,
        { ...originals.acts, ...shared, checkId: name, at: encodeInstant(at), recordedAt: encodeInstant(at) },
      ],
    ];
  });
  await writeDocuments(Object.fromEntries(copies));
}
