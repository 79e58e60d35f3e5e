/** The icon, tone and label of a history entry's state. */
import type { HistoryEntry } from "@dibs/client";
import {
  Check,
  Circle,
  CircleAlert,
  Clock,
  type LucideIcon,
  Pause,
  SkipForward,
  TriangleAlert,
  X,
} from "lucide-react";
import { useCheckMessages } from "@/entities/check/messages";
import type { Tone } from "@/ui/Banner";
import { useMessages } from "./messages";

export type DisplayedState = HistoryEntry["state"] | "late";

/** In priority order: a day has the tone of its first matching state. */
const STATE_STYLES: Record<DisplayedState, [LucideIcon, Tone]> = {
  doubled: [TriangleAlert, "warn"],
  missed: [X, "danger"],
  overdue: [CircleAlert, "danger"],
  open: [Circle, "info"],
  late: [Clock, "success"],
  done: [Check, "success"],
  skipped: [SkipForward, "neutral"],
  paused: [Pause, "neutral"],
};
const STATES = Object.keys(STATE_STYLES) as DisplayedState[];

export function getDisplayedState({ state, doses }: HistoryEntry): DisplayedState {
  return state === "done" && doses[0]?.late ? "late" : state;
}

export function getToneClass(states: DisplayedState[]): string | undefined {
  const primaryState = STATES.find((state) => states.includes(state));
  return primaryState && `tone-${STATE_STYLES[primaryState][1]}`;
}

export function StateIcon({ state }: { state: DisplayedState }) {
  const [Icon] = STATE_STYLES[state];
  return <Icon className={`state-icon ${getToneClass([state])}`} strokeWidth={3} />;
}

/** Returns a function that labels an entry's state. Above two doses, the label has their number. */
export function useStateLabel(): (entry: HistoryEntry) => string {
  const { states } = useMessages();
  const { duplicateCount } = useCheckMessages();
  return (entry) =>
    entry.doses.length > 2 ? duplicateCount(entry.doses.length) : states[getDisplayedState(entry)];
}

export function StateBadge({ entry }: { entry: HistoryEntry }) {
  return (
    <span className={`badge ${getToneClass([getDisplayedState(entry)])}`}>{useStateLabel()(entry)}</span>
  );
}

/** Explains the icons that `entries` use. */
export function StateLegend({
  entries,
  showCounts = false,
}: {
  entries: HistoryEntry[];
  showCounts?: boolean;
}) {
  const messages = useMessages();
  const entriesByState = Map.groupBy(entries, getDisplayedState);
  return (
    <ul className="row legend muted">
      {STATES.filter((state) => entriesByState.has(state)).map((state) => (
        <li key={state}>
          <StateIcon state={state} />
          {messages.states[state]} {showCounts && entriesByState.get(state)?.length}
        </li>
      ))}
    </ul>
  );
}
