import { expect, test } from "vitest";
import { INITIAL_STATE, reduceEditState } from "../../src/editing/state-machine.js";
import { DibsError } from "../../src/index.js";

const holder = { uid: "ben" };
const error = new DibsError("Timed out.", "timeout");
const conflict = { status: "conflict", holder };
const base = { fields: { content: "base" }, version: 1 };
const newerRevision = { fields: { content: "newer" }, version: 2 };
const draft = { fields: { content: "mine" }, base };
const createEvents = (types, payload) => types.map((type) => ({ type, ...payload }));
const EVENTS = [
  ...createEvents([
    "acquire_started",
    "lock_unconfirmed",
    "lock_renewed",
    "idle_released",
    "save_started",
    "closed",
  ]),
  ...createEvents(["acquire_denied", "lock_lost", "snapshot_locked"], { holder }),
  ...createEvents(["lock_lost", "snapshot_unlocked"], { holder: null }),
  ...createEvents(["acquire_failed", "save_rejected"], { error }),
  ...createEvents(["save_blocked", "save_stale", "save_lost_lock"], { conflict }),
  ...createEvents(
    ["draft_changed", "draft_rebased", "draft_restored", "saved_with_lock", "saved_and_released"],
    { draft },
  ),
  { type: "acquire_succeeded", revision: base },
  { type: "revision_received", revision: newerRevision },
  { type: "draft_write_settled", diskFailed: true },
  { type: "idle_changed", idleReleaseAt: 1 },
  { type: "network_changed", unstable: true },
];

/** Every transition reachable from `INITIAL_STATE`. States are frozen, so a mutation throws. */
function listTransitions() {
  const states = new Map([[JSON.stringify(INITIAL_STATE), INITIAL_STATE]]);
  const transitions = [];
  for (const state of states.values()) {
    for (const event of EVENTS) {
      const nextState = reduceEditState(Object.freeze(state), event);
      states.set(JSON.stringify(nextState), nextState);
      transitions.push({ state, event, nextState });
    }
  }
  return transitions;
}

const transitions = listTransitions();

test("all six statuses are reachable", () => {
  expect(new Set(transitions.map(({ state }) => state.status)).size).toBe(6);
});

test.each([
  [
    "draft is set exactly when the status is editing, checking or lost",
    ({ state }) => !!state.draft === ["editing", "checking", "lost"].includes(state.status),
  ],
  ["held always has a holder", ({ state }) => state.status !== "held" || state.holder],
  ["theirs is set only for a dirty draft", ({ state }) => !state.theirs || state.dirty],
  ["theirs is null during a save", ({ state }) => !(state.saving && state.theirs)],
  [
    "only a server response leads to editing",
    ({ state, event, nextState }) =>
      nextState.status !== "editing" ||
      state.status === "editing" ||
      ["acquire_succeeded", "lock_renewed"].includes(event.type),
  ],
  [
    "only closed or an event with a draft replaces a dirty draft",
    ({ state, event, nextState }) =>
      !state.dirty || event.type === "closed" || event.draft || nextState.draft === state.draft,
  ],
])("in every reachable transition, %s", (_, isValid) => {
  expect(transitions.find((transition) => !isValid(transition))).toBeUndefined();
});
