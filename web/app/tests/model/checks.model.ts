import * as actions from "./checks/actions.ts";
import { verifyChecksState } from "./checks/invariants.ts";
import { createChecksState } from "./checks/state.ts";
import { reloadDevice, toggleLink } from "./harness/actions.ts";
import { defineModelTests } from "./harness/model.ts";

defineModelTests("Today and History equal the server's record, and no act is lost silently", {
  defaultSeed: 4,
  defaultStepCount: 30,
  verificationInterval: 6,
  createState: createChecksState,
  verifyState: verifyChecksState,
  actions: {
    tapRow: { weight: 4, run: actions.tapRow },
    tapWithoutLink: { weight: 4, run: actions.tapWithoutLink },
    raceTaps: { weight: 4, run: actions.raceTaps },
    undoTap: { weight: 5, run: actions.undoTap },
    tapAgain: { weight: 1, run: actions.tapAgain },
    acceptMessage: { weight: 2, run: actions.acceptMessage },
    skipPeriod: { weight: 2, run: actions.skipPeriod },
    logEarlierTime: { weight: 3, run: actions.logEarlierTime },
    pauseTask: { weight: 2, run: actions.pauseTask },
    resumeTask: { weight: 1, run: actions.resumeTask },
    editSchedule: { weight: 2, run: actions.editSchedule },
    changeTimeZone: { weight: 1, run: actions.changeTimeZone },
    advanceClock: { weight: 6, run: actions.advanceClock },
    toggleLink: { weight: 3, run: toggleLink },
    reloadDevice: { weight: 2, run: reloadDevice },
  },
});
