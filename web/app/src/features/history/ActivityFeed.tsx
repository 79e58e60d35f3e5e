import type { Act } from "@dibs/client";
import { Link } from "wouter";
import { useCheckMessages } from "@/entities/check/messages";
import { useGroup } from "@/entities/group/context";
import { describePeriod, getPeriodDates } from "@/entities/task/describe";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { getDateFormat, getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import type { WithId } from "@/services/firestore/hooks";
import { Avatar } from "@/ui/Avatar";
import { isValidDate } from "./dates";
import { useMessages } from "./messages";
import { useAllTasks } from "./useAllTasks";
import { useEntryText } from "./useEntryText";

/** Lists `acts`, grouped by the date of `recordedAt` in the zone that the group had then. */
export function ActivityFeed({ acts }: { acts: WithId<Act>[] }) {
  const language = useLanguage();
  const subjectByTaskId = new Map(useAllTasks()?.map(({ id, subject }) => [id, subject]));
  const actsByDate = Map.groupBy(acts, (act) => getZoneFormat(language, act.timeZone).date(act.recordedAt));
  return [...actsByDate].map(([date, dayActs]) => (
    <section className="stack compact" key={date}>
      <h2>{getDateFormat(language).longDay(Date.parse(date))}</h2>
      <ul className="card list">
        {dayActs.map((act) => (
          <ActRow key={act.id} act={act} date={date} subject={subjectByTaskId.get(act.taskId)} />
        ))}
      </ul>
    </section>
  ));
}

function ActRow({ act, date, subject }: { act: Act; date: string; subject?: string | null }) {
  const messages = useMessages();
  const checkMessages = useCheckMessages();
  const language = useLanguage();
  const { describeTime, describeFlags } = useEntryText();
  const { paths } = useGroup();
  const time = describeTime(act.at, act.timeZone, date);
  const isDuplicate = act.kind === "also" && !act.promoted;
  const describeTap = isDuplicate
    ? checkMessages.duplicateBy
    : act.skipped
      ? checkMessages.skipped
      : checkMessages.doneBy;
  const isUndone = act.undone && act.kind !== "undo";
  const description =
    act.kind === "undo"
      ? `${messages.undoDescription(act.byName, act.undid?.byName)} · ${time}`
      : describeTap(act.byName, time);
  const period = act.period && isValidDate(act.period.key.slice(0, 10)) ? act.period : undefined;
  const actDate = getZoneFormat(language, act.timeZone).date(act.at);
  const isPeriodImplied =
    !period ||
    (!getPeriodDates(period).slot &&
      (period.key.startsWith(actDate) || (period.start <= act.at && act.at < period.end)));
  const annotations = [
    !isPeriodImplied && messages.forPeriod(describePeriod(language, period)),
    act.note,
    describeFlags(act),
  ].filter(Boolean);
  const linkedDate = period?.key.slice(0, 10) ?? actDate;

  return (
    <li>
      <Link className="list-item" to={paths.taskHistory(act.taskId, linkedDate)}>
        <Avatar name={act.byName} />
        <span className="grow">
          <b>{getTaskLabel({ title: act.title ?? "", subject })}</b>
          {isUndone ? <s>{description}</s> : <span>{description}</span>}
          {annotations.length > 0 && <span className="muted">{annotations.join(" · ")}</span>}
        </span>
        {isUndone && (
          <span className="badge tone-neutral">{act.replaced ? messages.replaced : messages.undone}</span>
        )}
        {isDuplicate && !isUndone && <span className="badge tone-warn">{messages.states.doubled}</span>}
      </Link>
    </li>
  );
}
