import type { ExportHistory, Result } from "@dibs/client";
import { fetchCsvPages } from "@/entities/group/fetchCsvPages";
import { downloadFile } from "@/lib/download";
import type { Account } from "@/services/backend/account";
import type { DateRange } from "./dates";

export type TaskHistory = Result<"getHistory">;

/** Fetches every page of a task's history, and adds up the pages' counts. */
export async function fetchHistory(
  call: Account["call"],
  taskId: string,
  range: DateRange,
): Promise<TaskHistory> {
  const history = await call("getHistory", { taskId, ...range });
  while (history.cursor !== null) {
    const page = await call("getHistory", { taskId, ...range, cursor: history.cursor });
    history.entries.push(...page.entries);
    for (const name of Object.keys(page.counts) as (keyof typeof page.counts)[])
      history.counts[name] += page.counts[name];
    history.cursor = page.cursor;
  }
  return history;
}

/** Fetches every page of an export, and saves it as a file whose name starts with `name`. */
export async function downloadCsv(call: Account["call"], name: string, args: ExportHistory): Promise<void> {
  const parts = [];
  for await (const csv of fetchCsvPages(call, args)) parts.push(csv);
  downloadFile(`${name} ${args.from} ${args.to}.csv`, "text/csv", parts);
}
