import type { ExportHistory } from "@dibs/client";
import type { Account } from "@/services/backend/account";

/** Yields every page of an `exportHistory`. */
export async function* fetchCsvPages(call: Account["call"], args: ExportHistory): AsyncGenerator<string> {
  let page = await call("exportHistory", args);
  yield page.csv;
  while (page.cursor !== null) {
    page = await call("exportHistory", { ...args, cursor: page.cursor });
    yield page.csv;
  }
}
