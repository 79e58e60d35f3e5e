import type { HistoryEntry } from "@dibs/client";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { countDays, type DateRange, listDates } from "./dates";
import { useMessages } from "./messages";

const HEIGHT = 190;
const MARGIN = { top: 10, bottom: 26 };
const HOURS = [0, 6, 12, 18, 24];
const MAX_DATE_LABELS = 4;
// Above this many days, the points are drawn smaller so that they do not merge.
const DENSE_DAY_COUNT = 62;

const getYPosition = (hours: number) => MARGIN.top + (hours / 24) * (HEIGHT - MARGIN.top - MARGIN.bottom);
const parseHours = (time: string) => Number(time.slice(0, 2)) + Number(time.slice(3)) / 60;

/** A scatter plot of doses: date on the x axis, and on the y axis the time in the zone of the dose. */
export function TimePlot({ range, entries }: { range: DateRange; entries: HistoryEntry[] }) {
  const messages = useMessages();
  const language = useLanguage();
  const doses = entries.flatMap(({ doses, state }) => doses.map((dose) => ({ ...dose, state })));
  if (doses.length === 0) return <p className="muted">{messages.plotEmpty}</p>;
  // A late or early dose can lie outside the range.
  const boundaryDates = [range.from, range.to, ...doses.map(({ date }) => date)].sort();
  const axis = { from: boundaryDates[0] ?? range.from, to: boundaryDates.at(-1) ?? range.to };
  const dayCount = countDays(axis);
  const getXPosition = (date: string) =>
    `${15 + ((countDays({ ...axis, to: date }) - 0.5) / dayCount) * 83}%`;
  const labelInterval = Math.ceil(dayCount / MAX_DATE_LABELS);
  const times = doses.map(({ time }) => time).sort();

  return (
    <>
      <svg className="plot" width="100%" height={HEIGHT} role="img" aria-label={messages.plotTitle}>
        {HOURS.map((hour) => (
          <g key={hour}>
            <line x1="13%" x2="100%" y1={getYPosition(hour)} y2={getYPosition(hour)} />
            <text y={getYPosition(hour) + 4}>{`${String(hour).padStart(2, "0")}:00`}</text>
          </g>
        ))}
        {listDates(axis)
          .filter((_, index) => index % labelInterval === 0)
          .map((date) => (
            <text key={date} x={getXPosition(date)} y={HEIGHT - 4} textAnchor="middle">
              {new Date(date).toLocaleDateString(language, {
                month: "short",
                day: "numeric",
                timeZone: "UTC",
              })}
            </text>
          ))}
        {doses.map(({ tapId, date, time, byName, state }) => (
          <circle
            key={tapId}
            className={state === "doubled" ? "tone-warn" : "tone-success"}
            cx={getXPosition(date)}
            cy={getYPosition(parseHours(time))}
            r={dayCount > DENSE_DAY_COUNT ? 2.5 : 4.5}
          >
            <title>{`${byName} · ${getDateFormat(language).day(Date.parse(date))} ${time}`}</title>
          </circle>
        ))}
      </svg>
      <p className="muted">{messages.plotSummary(times.length, times[0] ?? "", times.at(-1) ?? "")}</p>
    </>
  );
}
