import type { HistoryEntry } from "@dibs/client";
import { describeSchedule } from "@/entities/task/describe";
import { Calendar } from "@/features/history/Calendar";
import { containsDate, type DateRange, listDates } from "@/features/history/dates";
import { StateLegend } from "@/features/history/EntryState";
import type { TaskHistory } from "@/features/history/fetchHistory";
import { useMessages } from "@/features/history/messages";
import { TimePlot } from "@/features/history/TimePlot";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { DoseTable } from "./DoseTable";
import { useReportMessages } from "./messages";

const COUNT_NAMES = ["given", "late", "doubled", "missed", "skipped"] as const;

interface Props {
  history: TaskHistory;
  range: DateRange;
  showTitle: boolean;
}

export function TaskReport({ history, range, showTitle }: Props) {
  const messages = useReportMessages();
  const historyMessages = useMessages();
  const language = useLanguage();
  const entries = history.entries.filter(({ date }) => containsDate(range, date));
  const Heading = showTitle ? "h4" : "h3";
  const { schedule } = history;
  const details = [
    schedule && !history.deleted
      ? messages.currentSchedule(
          [describeSchedule(language, schedule), ...(schedule.slots ?? [])].join(" · "),
        )
      : historyMessages.deleted,
    history.instructions,
  ];

  return (
    <section className="task-report" aria-label={history.title}>
      <div className="report-block">
        {showTitle && <h3>{history.title}</h3>}
        <p>{details.filter(Boolean).join(" · ")}</p>
        <dl className="report-counts">
          {COUNT_NAMES.map((name) => (
            <div key={name}>
              <dt>{messages.counts[name]}</dt>
              <dd>{history.counts[name]}</dd>
            </div>
          ))}
        </dl>
      </div>
      {entries.length === 0 && <p className="muted">{messages.noEntries}</p>}
      {entries.length > 0 && (
        <>
          <Heading>{messages.calendar}</Heading>
          <StateLegend entries={entries} />
          <MonthCalendars range={range} entries={entries} />
          <div className="report-block">
            <Heading>{historyMessages.plotTitle}</Heading>
            <TimePlot range={range} entries={entries} />
          </div>
          <Heading>{messages.doses}</Heading>
          <DoseTable entries={entries} />
        </>
      )}
    </section>
  );
}

function MonthCalendars({ range, entries }: { range: DateRange; entries: HistoryEntry[] }) {
  const { month } = getDateFormat(useLanguage());
  const datesByMonth = Map.groupBy(listDates(range), (date) => month(Date.parse(date)));
  // Months before the first entry and after the last are omitted.
  const months = [...datesByMonth].filter(
    ([, dates]) =>
      entries.some(({ date }) => date <= (dates.at(-1) ?? "")) &&
      entries.some(({ date }) => date >= (dates[0] ?? "")),
  );
  return (
    <div className="report-months">
      {months.map(([monthName, dates]) => (
        <figure key={monthName}>
          <figcaption>{monthName}</figcaption>
          <Calendar range={{ from: dates[0] ?? "", to: dates.at(-1) ?? "" }} entries={entries} />
        </figure>
      ))}
    </div>
  );
}
