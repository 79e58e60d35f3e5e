import type { HistoryEntry } from "@dibs/client";
import { getDisplayedState, StateIcon, useStateLabel } from "@/features/history/EntryState";
import { type EntryTap, listTaps, useEntryText } from "@/features/history/useEntryText";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useReportMessages } from "./messages";

/** One row for each dose, and one for each period that was skipped, missed or is overdue. */
export function DoseTable({ entries }: { entries: HistoryEntry[] }) {
  const messages = useReportMessages();
  const getStateLabel = useStateLabel();
  const { fullDate } = getDateFormat(useLanguage());
  const { describeTime, describeEntryPeriod, describeFlags } = useEntryText();

  const renderRow = (entry: HistoryEntry, tap: EntryTap | undefined) => {
    const state = getDisplayedState(entry);
    const flags = tap && describeFlags(tap);
    const periodText = describeEntryPeriod(entry);
    return (
      <tr key={tap?.tapId ?? `${entry.period.key} ${entry.period.start}`}>
        <td>
          {fullDate(Date.parse(entry.date))} {periodText && <span className="muted">({periodText})</span>}
        </td>
        <td>
          <StateIcon state={state} /> {getStateLabel(entry)}
          {state === "doubled" && tap?.late && ` · ${messages.counts.late}`}
        </td>
        <td>{tap && describeTime(tap.at, tap.timeZone, entry.date)}</td>
        <td>{tap?.byName}</td>
        <td>
          {tap?.note} {flags && <span className="muted">({flags})</span>}
        </td>
      </tr>
    );
  };

  return (
    <table className="dose-table">
      <thead>
        <tr>
          {messages.columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {entries
          .filter(({ state }) => state !== "open" && state !== "paused")
          .flatMap((entry) =>
            (entry.check ? listTaps(entry) : [undefined]).map((tap) => renderRow(entry, tap)),
          )}
      </tbody>
    </table>
  );
}
