import type { HistoryEntry } from "@dibs/client";
import type { KeyboardEvent } from "react";
import { getDateFormat, getWeekdayName } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { addDays, WEEKDAYS } from "@/lib/time";
import { containsDate, type DateRange, getWeekday, listDates } from "./dates";
import { getDisplayedState, getToneClass, StateIcon } from "./EntryState";
import { useMessages } from "./messages";

const DAY_OFFSET_BY_KEY: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -7,
  ArrowDown: 7,
};

interface Props {
  /** Dates of one month. */
  range: DateRange;
  entries: HistoryEntry[];
  /** Without it, the days are not interactive. */
  selection?: { date: string; onSelect: (date: string) => void };
}

/** Marks each entry on its `date` only, however many days its period has. */
export function Calendar({ range, entries, selection }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const entriesByDate = Map.groupBy(entries, ({ date }) => date);
  const moveSelection = (event: KeyboardEvent<HTMLElement>) => {
    const dayOffset = DAY_OFFSET_BY_KEY[event.key];
    if (!selection || !dayOffset) return;
    const target = addDays(selection.date, dayOffset);
    if (!containsDate(range, target)) return;
    event.preventDefault();
    selection.onSelect(target);
    event.currentTarget.querySelector<HTMLElement>(`[value="${target}"]`)?.focus();
  };

  const renderDay = (date: string) => {
    const states = entriesByDate.get(date)?.map(getDisplayedState) ?? [];
    const label = [
      getDateFormat(language).longDay(Date.parse(date)),
      ...states.map((state) => messages.states[state]),
    ];
    const props = {
      className: `calendar-day ${getToneClass(states) ?? ""}`,
      style: { gridColumn: getWeekday(date) },
      children: (
        <>
          <span className="visually-hidden">{label.join(", ")}</span>
          <span aria-hidden>{Number(date.slice(8))}</span>
          <span className="state-icons">
            {states.map((state, index) => (
              <StateIcon key={index} state={state} />
            ))}
          </span>
        </>
      ),
    };
    if (!selection) return <div key={date} {...props} />;
    return (
      <button
        key={date}
        type="button"
        value={date}
        tabIndex={date === selection.date ? 0 : -1}
        aria-pressed={date === selection.date}
        onClick={() => selection.onSelect(date)}
        {...props}
      />
    );
  };

  return (
    <div className="calendar" onKeyDown={moveSelection}>
      {WEEKDAYS.map((day) => (
        <span key={day} className="muted" aria-hidden>
          {getWeekdayName(language, day)}
        </span>
      ))}
      {listDates(range).map(renderDay)}
    </div>
  );
}
