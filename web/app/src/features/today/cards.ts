/** Computes what each of Today's cards displays, and its position. */
import {
  containsInstant,
  getTaskView,
  type Group,
  type QueuedTap,
  type Task,
  type TaskAgenda,
  type TaskView,
} from "@dibs/client";
import { HOUR_MS } from "@/lib/time";
import type { WithId } from "@/services/firestore/hooks";

export interface CardInput {
  task: WithId<Task>;
  agenda: TaskAgenda | undefined;
  /** This task's taps. */
  taps: readonly QueuedTap[];
  members: Group["members"];
  today: string | undefined;
  now: number;
}

export interface Card extends CardInput {
  view: TaskView;
  /** `unknown` means that this device has no current agenda. The server then selects a tap's period. */
  phase: "active" | "paused" | "not_started" | "ended" | "unknown";
}

/** In display order. */
const PRIORITIES = ["late", "due", "later", "asNeeded", "done", "notDue"] as const;
type Priority = (typeof PRIORITIES)[number];
export type SectionName = Exclude<Priority, "late">;

/** A period that is due within this time is listed with those that are due now. */
const DUE_SOON_MS = HOUR_MS;

export const isAsNeeded = (task: Task): boolean => task.schedule.repeat === "as_needed";

function createCard(input: CardInput): Card {
  const { task, agenda, members, now } = input;
  const phase = getPhase(input);
  // Without an agenda, the only known period is that of a check which is still running.
  const knownPeriods = task.recent
    .map(({ period }) => period)
    .filter((period) => containsInstant(period, now));
  const view = getTaskView({
    ...input,
    taskId: task.id,
    agenda:
      phase === "unknown" && !isAsNeeded(task)
        ? { periods: knownPeriods, minGapMs: agenda?.minGapMs }
        : agenda,
    getName: (uid) => members[uid]?.name ?? "",
  });
  return { ...input, view, phase };
}

function getPhase({ task, agenda, now }: CardInput): Card["phase"] {
  if (!agenda || now >= (agenda.validUntil ?? Infinity)) return "unknown";
  if (agenda.pause && containsInstant(agenda.pause, now)) return "paused";
  if (now < agenda.activeFrom) return "not_started";
  const hasPeriods = !!task.openPeriod || agenda.periods.some(({ end }) => now < (end ?? Infinity));
  return (isAsNeeded(task) ? now < (agenda.activeUntil ?? Infinity) : hasPeriods) ? "active" : "ended";
}

/** True if the card's button records a tap that names no period. */
export function hasUnscheduledButton({ task, view, phase }: Card): boolean {
  return view.rows.length === 0 && (phase === "unknown" || (phase === "active" && isAsNeeded(task)));
}

export function isAssignedTo({ view }: Card, uid: string): boolean {
  const periods = view.rows.length > 0 ? view.rows.map(({ period }) => period) : [view.nextPeriod];
  return periods.some((period) => period?.assignee === uid);
}

function getPriority(card: Card): Priority {
  const { task, view, now } = card;
  if (hasUnscheduledButton(card)) return isAsNeeded(task) ? "asNeeded" : "due";
  if (view.rows.some(({ status }) => status === "late")) return "late";
  const openRows = view.rows.filter(({ status }) => status === "due" || status === "upcoming");
  if (openRows.some(({ period }) => (period.dueAt ?? 0) <= now + DUE_SOON_MS)) return "due";
  if (openRows.length > 0) return "later";
  if (view.rows.some(({ status }) => status === "missed")) return "due";
  return view.rows.length > 0 ? "done" : "notDue";
}

interface Entry {
  card: Card;
  rank: number;
}

/**
 * Memoizes each card, so that a tap recomputes and repaints one. A card that is checked keeps its position
 * for the lifetime of this object, so that another task's button does not move under the user's finger.
 */
export class CardList {
  readonly #entries = new Map<string, Entry>();

  /** Returns the cards that pass `isIncluded`, by section and then by subject. */
  buildSections(inputs: CardInput[], isIncluded: (card: Card) => boolean): Map<SectionName, Card[]> {
    const entries = inputs.map((input) => this.#updateEntry(input)).filter(({ card }) => isIncluded(card));
    const sections = new Map<SectionName, Card[]>();
    for (const { card, rank } of entries.sort((a, b) => a.rank - b.rank)) {
      const priority = PRIORITIES[rank] ?? "notDue";
      const name = priority === "late" ? "due" : priority;
      if (!sections.get(name)?.push(card)) sections.set(name, [card]);
    }
    return sections;
  }

  #updateEntry(input: CardInput): Entry {
    const previous = this.#entries.get(input.task.id);
    if (previous && isSameInput(previous.card, input)) return previous;
    const card = createCard(input);
    let rank = PRIORITIES.indexOf(getPriority(card));
    const isSameSchedule =
      previous?.card.agenda?.agendaId === card.agenda?.agendaId && previous?.card.today === card.today;
    if (previous && isSameSchedule && card.view.rows.some(({ check }) => check))
      rank = Math.min(rank, previous.rank);
    const entry = { card, rank };
    this.#entries.set(input.task.id, entry);
    return entry;
  }
}

function isSameInput(card: Card, input: CardInput): boolean {
  const names = ["task", "agenda", "members", "today", "now"] as const;
  return (
    names.every((name) => card[name] === input[name]) &&
    card.taps.length === input.taps.length &&
    card.taps.every((tap, index) => tap === input.taps[index])
  );
}
