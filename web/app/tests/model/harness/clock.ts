import { renameSync, writeFileSync } from "node:fs";

/** The clock of the emulators' functions. It runs at normal speed from the time that it was set to. */
export class EmulatorClock {
  #offsetMs = 0;

  getTime(): number {
    return Date.now() + this.#offsetMs;
  }

  setTime(instant: number) {
    this.#writeOffset(instant - Date.now());
  }

  resetTime() {
    this.#writeOffset(0);
  }

  #writeOffset(offsetMs: number) {
    const path = process.env.DIBS_CLOCK_FILE;
    if (!path) throw new Error("DIBS_CLOCK_FILE is not set. Run the model tests under `dibs exec --`.");
    this.#offsetMs = offsetMs;
    writeFileSync(`${path}.new`, String(offsetMs));
    renameSync(`${path}.new`, path);
  }
}
