import { test } from "../../support/fixtures.ts";
import { createRandom, type Random } from "./random.ts";
import { Simulation } from "./simulation.ts";

export interface ModelAction<State> {
  /** The relative probability of the action. */
  weight: number;
  /** Resolves to a line for the log, or to undefined if the action is not possible in this state. */
  run(state: State, random: Random): Promise<string | undefined>;
}

export interface Model<State> {
  /** The seed of the first sequence, unless `DIBS_MODEL_SEED` is set. */
  defaultSeed: number;
  /** The number of actions in a sequence, unless `DIBS_MODEL_STEPS` is set. */
  defaultStepCount: number;
  /** The number of actions between two calls of `verifyState`. */
  verificationInterval: number;
  createState(simulation: Simulation, random: Random): Promise<State>;
  actions: Record<string, ModelAction<State>>;
  /** Asserts the invariants. Every device is connected and idle when it is called. */
  verifyState(state: State, random: Random): Promise<void>;
}

const STEP_TIMEOUT_MS = 20_000;

function readInteger(name: string, defaultValue: number): number {
  const text = process.env[name] || String(defaultValue);
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a positive integer, but is "${text}".`);
  return Number(text);
}

/** Defines one test for each of `DIBS_MODEL_SEQUENCES` consecutive seeds. A failure prints the actions. */
export function defineModelTests<State>(title: string, model: Model<State>) {
  const firstSeed = readInteger("DIBS_MODEL_SEED", model.defaultSeed);
  const stepCount = readInteger("DIBS_MODEL_STEPS", model.defaultStepCount);
  for (let seed = firstSeed; seed < firstSeed + readInteger("DIBS_MODEL_SEQUENCES", 1); seed++) {
    test(`${title} (seed ${seed})`, async ({ devices }, testInfo) => {
      test.setTimeout(testInfo.timeout + stepCount * STEP_TIMEOUT_MS);
      const simulation = new Simulation(devices);
      const logLines = [`DIBS_MODEL_SEED=${seed} DIBS_MODEL_STEPS=${stepCount}`];
      try {
        await runSequence(model, simulation, seed, stepCount, logLines);
        if (process.env.DIBS_MODEL_LOG) console.log(logLines.join("\n"));
      } catch (error) {
        console.log(logLines.join("\n"));
        for (const { page, person } of simulation.devices)
          await page.screenshot({ path: testInfo.outputPath(`${person.name}.png`), fullPage: true });
        throw error;
      } finally {
        simulation.clock.resetTime();
      }
    });
  }
}

async function runSequence<State>(
  model: Model<State>,
  simulation: Simulation,
  seed: number,
  stepCount: number,
  logLines: string[],
) {
  const weightedActions = Object.values(model.actions).flatMap((action) =>
    Array<ModelAction<State>>(action.weight).fill(action),
  );
  const appendLog = (text: string) =>
    logLines.push(`${new Date(simulation.clock.getTime()).toISOString()} ${text}`);
  const state = await model.createState(simulation, createRandom(`${seed}`));
  for (let stepNumber = 1; stepNumber <= stepCount; stepNumber++) {
    // Each step has its own generator, so that the winner of a race does not shift the later steps' values.
    const random = createRandom(`${seed} ${stepNumber}`);
    let description: string | undefined;
    while (!description) description = await random.pickElement(weightedActions).run(state, random);
    appendLog(`${stepNumber}. ${description}`);
    if (stepNumber % model.verificationInterval !== 0 && stepNumber !== stepCount) continue;
    await simulation.waitUntilIdle();
    await model.verifyState(state, random);
    appendLog("verified");
  }
}
