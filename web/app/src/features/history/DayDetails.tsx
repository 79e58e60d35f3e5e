import type { HistoryEntry } from "@dibs/client";
import { useState } from "react";
import { UndoButton } from "@/entities/check/CheckDetails";
import { useCheckMessages } from "@/entities/check/messages";
import { LogCheckDialog } from "@/entities/check/TapDetailsDialog";
import { useGroup } from "@/entities/group/context";
import { getDateFormat, getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Page";
import { StateBadge } from "./EntryState";
import type { TaskHistory } from "./fetchHistory";
import { useMessages } from "./messages";
import { type EntryTap, listTaps, useEntryText } from "./useEntryText";

const DEFAULT_LOG_TIME = "12:00";

interface Props {
  taskId: string;
  title: string;
  history: TaskHistory;
  date: string;
  today: string;
  now: number;
}

/** Lists the entries that are marked on `date` or whose period contains it, with buttons to log and undo. */
export function DayDetails({ taskId, title, history, date, today, now }: Props) {
  const messages = useMessages();
  const checkMessages = useCheckMessages();
  const language = useLanguage();
  const { uid } = useAccount();
  const { group } = useGroup();
  const { describeTime, describeEntryPeriod, describeFlags } = useEntryText();
  // Without an `entry`, the server selects the period by the entered time.
  const [logTarget, setLogTarget] = useState<{ entry?: HistoryEntry }>();
  const entries = history.entries.filter(
    (entry) => entry.date === date || (entry.firstDate <= date && date <= (entry.lastDate ?? today)),
  );
  const canLog = !history.deleted && date <= today;
  const isAsNeeded = history.schedule?.repeat === "as_needed";
  // Each as-needed dose is a period of its own. After a completion, a dose on a later day can be the next one.
  const canLogOnEntry = (entry: HistoryEntry) =>
    entry.doses.length === 0 || !(isAsNeeded || (history.schedule?.anchor && date > entry.date));
  const hasScheduledEntry = entries.some((entry) => !entry.period.extra && canLogOnEntry(entry));

  const describeTap = (entry: HistoryEntry, tap: EntryTap, index: number) => {
    const describe =
      entry.state === "skipped"
        ? checkMessages.skipped
        : index > 0
          ? checkMessages.duplicateBy
          : checkMessages.doneBy;
    return describe(tap.byName, describeTime(tap.at, tap.timeZone, date));
  };

  const renderEntry = (entry: HistoryEntry) => (
    <div
      className="day-entry stack compact"
      key={entry.doses[0]?.tapId ?? `${entry.period.key} ${entry.period.start}`}
      data-period={entry.period.key}
      data-state={entry.state}
    >
      <div className="row">
        <StateBadge entry={entry} />
        <span className="muted grow">{describeEntryPeriod(entry)}</span>
        {canLog && canLogOnEntry(entry) && (
          <Button
            variant={entry.doses.length > 0 ? "subtle" : undefined}
            onClick={() => setLogTarget({ entry })}
          >
            {entry.doses.length > 0 ? messages.logAnother : messages.logCheck}
          </Button>
        )}
      </div>
      {listTaps(entry).map((tap, index) => (
        <div className="row" key={tap.tapId} data-dose={tap.tapId}>
          <div className="grow">
            <p className="check-summary">{describeTap(entry, tap, index)}</p>
            {tap.note && <q>{tap.note}</q>}
            <p className="muted">{describeFlags(tap)}</p>
          </div>
          {!history.deleted && (
            <UndoButton taskId={taskId} title={title} tap={tap} isOwnTap={tap.by === uid} showName={false} />
          )}
        </div>
      ))}
    </div>
  );

  const renderLogDialog = (entry: HistoryEntry | undefined) => {
    const timeZone = entry?.timeZone ?? group.timeZone;
    const format = getZoneFormat(language, timeZone);
    const dueAt = entry?.slot ? entry.dueAt : null;
    const defaultTime = dueAt ?? format.parseLocalDateTime(`${date}T${DEFAULT_LOG_TIME}`);
    const firstDose = entry?.doses[0];
    return (
      <LogCheckDialog
        taskId={taskId}
        title={title}
        periodKey={entry?.period.key}
        timeZone={timeZone}
        defaultTime={Math.min(now, defaultTime)}
        getWarning={() => firstDose && messages.duplicateWarning(describeTap(entry, firstDose, 0))}
        onClose={() => setLogTarget(undefined)}
      />
    );
  };

  return (
    <div data-date={date}>
      <Section title={getDateFormat(language).longDay(Date.parse(date))}>
        {entries.length === 0 && <p className="muted">{messages.noEntries}</p>}
        {entries.map(renderEntry)}
        {canLog && (isAsNeeded || !hasScheduledEntry) && (
          <div className="row">
            <Button onClick={() => setLogTarget({})}>{messages.logCheck}</Button>
          </div>
        )}
        {logTarget && renderLogDialog(logTarget.entry)}
      </Section>
    </div>
  );
}
