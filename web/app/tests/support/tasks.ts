import type { CreateTask } from "@dibs/client";
import type { Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import type { Person } from "./accounts.ts";
import type { Family } from "./groups.ts";
import { getButton } from "./page.ts";
import { DAY_MS } from "./time.ts";

export type TestTask = Awaited<ReturnType<typeof createTask>>;

/** Creates a task that by default is daily and started 40 days ago. */
export async function createTask(
  { dad, zone, groupId }: Family,
  title: string,
  settings: Partial<CreateTask> = {},
) {
  const schedule = {
    repeat: "daily",
    startDate: zone.formatDate(Date.now() - 40 * DAY_MS),
    ...settings.schedule,
  } as const;
  const { taskId } = await dad.call("createTask", { groupId, title, ...settings, schedule });
  return {
    taskId,
    /** Returns the server's check for the local date `daysAgo` days ago, or null. */
    async getCheck(daysAgo = 0) {
      const date = zone.formatDate(Date.now() - daysAgo * DAY_MS);
      const { entries } = await dad.call("getHistory", { taskId, from: date, to: date });
      return entries.find(({ check }) => check)?.check ?? null;
    },
    checkTask: (person: Person, details = {}) =>
      person.call("checkTask", { taskId, tapId: randomUUID(), ...details }),
    logCheck: (person: Person, tappedAt: number, details = {}) =>
      person.call("logCheck", { taskId, tapId: randomUUID(), tappedAt, ...details }),
  };
}

export const getTaskCard = (page: Page, title: string) => page.getByRole("listitem", { name: title });
export const getTapButton = (page: Page, title: string) => getButton(page, `했어요: ${title}`);

/** Returns the family's local date `daysAgo` days ago. */
export const getLocalDate = ({ zone }: Family, daysAgo: number) =>
  zone.formatDate(Date.now() - daysAgo * DAY_MS);
