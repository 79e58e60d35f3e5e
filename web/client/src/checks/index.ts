export { findNearbyDose, isAheadOfSnapshot, type TaskViewInput } from "./optimistic.js";
export { TapQueue, type TapOptions, type TapQueueOptions } from "./queue.js";
export type { QueuedTap, TapDetails } from "./tap-store.js";
export { containsInstant, containsTap, findCheck, listDoses } from "./task-state.js";
export type { OptimisticCheck, TaskPeriod, TaskPeriods, TaskState } from "./task-state.js";
export { getTaskView, type PeriodRow, type TaskView } from "./task-view.js";
