import { containsInstant, isAheadOfSnapshot } from "@dibs/client";
import { useTaps } from "@dibs/client/react";
import { PawPrint, Plus, UserRound } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { TapBanners } from "@/entities/check/TapBanners";
import { useGroup } from "@/entities/group/context";
import { useTasks } from "@/entities/task/useTasks";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import { tapQueue } from "@/services/backend/clients";
import { useNow } from "@/services/backend/useNow";
import { Button } from "@/ui/Button";
import { EmptyState, Loading, Page } from "@/ui/Page";
import { CardActionsProvider } from "./CardActionsProvider";
import { CardList, hasUnscheduledButton, isAssignedTo } from "./cards";
import { CardSection } from "./CardSection";
import { useMessages } from "./messages";
import "./today.css";
import { useAgenda } from "./useAgenda";

// Period boundaries are multiples of 30 s, so most cards are recomputed only at that interval.
const CLOCK_STEP_MS = 30_000;

export function TodayPage() {
  const messages = useMessages();
  const language = useLanguage();
  const { uid } = useAccount();
  const { group, format, paths } = useGroup();
  const exactNow = useNow(1_000);
  // The end of the step, so that a pause which starts now has started.
  const now = (Math.floor(exactNow / CLOCK_STEP_MS) + 1) * CLOCK_STEP_MS - 1;
  const tasks = useTasks().value;
  const agenda = useAgenda(tasks, now);
  const taps = useTaps(tapQueue);
  const cardList = useCardList();
  const [isMineSelected, setIsMineSelected] = useState(false);
  const linkedTaskId = useSearchParams()[0].get("task");
  if (!tasks || agenda === undefined) return <Loading />;

  const today = agenda?.days.find((day) => containsInstant(day, now))?.key;
  const tapsByTaskId = Map.groupBy(taps, ({ taskId }) => taskId);
  const inputs = tasks.map((task) => {
    const taskTaps = tapsByTaskId.get(task.id)?.filter((tap) => isAheadOfSnapshot(tap, task)) ?? [];
    const needsExactTime = taskTaps.length > 0 || (task.nextAllowedAt ?? 0) > exactNow;
    const { members } = group;
    return {
      task,
      agenda: agenda?.tasks.get(task.id),
      taps: taskTaps,
      members,
      today,
      now: needsExactTime ? exactNow : now,
    };
  });
  const hasAssignees = tasks.some(({ assignees }) => assignees?.length);
  const showsOnlyMine = isMineSelected && hasAssignees;
  const sections = cardList.buildSections(inputs, (card) => !showsOnlyMine || isAssignedTo(card, uid));
  const cards = [...sections.values()].flat();
  const rows = cards.flatMap(({ view }) => view.rows);
  const doneCount = rows.filter(({ check }) => check).length;
  const tapsOnCards = new Set([
    ...rows.map(({ waitingTap }) => waitingTap),
    ...cards.filter(hasUnscheduledButton).map(({ view }) => view.waitingTaps.at(-1)),
  ]);
  const renderAddLink = (label: string, variant = "") => (
    <Link className={`button ${variant}`} to={paths.newTask}>
      <Plus />
      {label}
    </Link>
  );

  return (
    <Page
      title={messages.today}
      overline={today ? getDateFormat(language).longDay(Date.parse(today)) : format.longDay(now)}
      action={tasks.length > 0 && renderAddLink(messages.add)}
    >
      {tasks.length === 0 && (
        <EmptyState icon={PawPrint} title={messages.emptyTitle} body={messages.emptyBody}>
          {renderAddLink(messages.addFirst, "primary")}
        </EmptyState>
      )}
      {(rows.length > 0 || hasAssignees) && (
        <div className="row">
          {rows.length > 0 && (
            <label className="progress muted grow">
              <progress value={doneCount} max={rows.length} />
              {messages.progress(doneCount, rows.length)}
            </label>
          )}
          {hasAssignees && (
            <Button aria-pressed={showsOnlyMine} onClick={() => setIsMineSelected(!showsOnlyMine)}>
              <UserRound />
              {messages.mine}
            </Button>
          )}
        </div>
      )}
      <TapBanners taps={taps.filter((tap) => !tapsOnCards.has(tap))} now={now} />
      {showsOnlyMine && cards.length === 0 && <p className="muted">{messages.nothingMine}</p>}
      <CardActionsProvider cards={cards}>
        {[...sections].map(([name, sectionCards]) => (
          <CardSection
            key={name}
            name={name}
            cards={sectionCards}
            isOnlySection={sections.size === 1}
            linkedTaskId={linkedTaskId}
          />
        ))}
      </CardActionsProvider>
    </Page>
  );
}

/** Returns a new `CardList`, which sorts the cards afresh, each time the page is hidden. */
function useCardList(): CardList {
  const [cardList, setCardList] = useState(() => new CardList());
  useEffect(() => {
    const replaceIfHidden = () => document.hidden && setCardList(new CardList());
    document.addEventListener("visibilitychange", replaceIfHidden);
    return () => document.removeEventListener("visibilitychange", replaceIfHidden);
  }, []);
  return cardList;
}
