export { MINUTE_MS, SECOND_MS } from "../src/shared/timing.js";
export const HOUR_MS = 3_600_000;
