// Every typed line must end up saved exactly once, unless its author discarded it on purpose.
import { expect } from "@playwright/test";
import type { Person } from "../support/accounts.ts";
import { countStoredDrafts, createDocument } from "../support/documents.ts";
import { createFamily } from "../support/groups.ts";
import { MINUTE_MS } from "../support/time.ts";
import { DocumentTab } from "./editing/tab.ts";
import { reloadDevice, toggleLink } from "./harness/actions.ts";
import type { Device } from "./harness/device.ts";
import { defineModelTests, type ModelAction } from "./harness/model.ts";
import type { Random } from "./harness/random.ts";
import type { Simulation } from "./harness/simulation.ts";

const INITIAL_LINES = ["Monday", "Tuesday", "Wednesday", "Thursday"];

interface State {
  simulation: Simulation;
  docId: string;
  path: string;
  people: Person[];
  tabs: DocumentTab[];
  /** Each is unique, so that counting it shows whether it was lost or doubled. */
  typedLines: string[];
  discardedLines: Set<string>;
}

/** Defines an action on a random tab, after which the tab gets a short, random time to react. */
function defineTabAction(
  weight: number,
  run: (tab: DocumentTab, state: State, random: Random) => Promise<string | false>,
): ModelAction<State> {
  return {
    weight,
    async run(state, random) {
      const tab = random.pickElement(state.tabs);
      const description = await run(tab, state, random);
      if (!description) return undefined;
      await tab.waitForCalls(random.pickElement([0, 100, 300]));
      return `${tab.name} ${description}`;
    },
  };
}

async function typeLine(tab: DocumentTab, state: State, random: Random) {
  const line = `line${state.typedLines.length + 1}x`;
  if (!(await tab.insertLine(line, random.nextInteger(1000)))) return false;
  state.typedLines.push(line);
  return `types ${line}`;
}

async function discardText(tab: DocumentTab, state: State) {
  const text = await tab.readEditorText();
  const outcome = text !== undefined && (await tab.cancelEdit());
  if (outcome === "discards") for (const line of text!.split("\n")) state.discardedLines.add(line);
  return outcome;
}

async function toggleSecondTab(state: State, random: Random) {
  const device = random.pickElement(state.simulation.devices);
  const secondTab = state.tabs.find((tab) => tab.device === device && tab.page !== device.page);
  if (secondTab) {
    state.tabs = state.tabs.filter((tab) => tab !== secondTab);
    // With `runBeforeUnload`, `close` resolves before the page has closed.
    await Promise.all([
      secondTab.page.waitForEvent("close"),
      secondTab.page.close({ runBeforeUnload: true }),
    ]);
    return `${secondTab.name} closes`;
  }
  const tab = createTab(state.simulation, device, await device.page.context().newPage());
  await tab.page.goto(state.path);
  await tab.page.getByRole("navigation").waitFor();
  state.tabs.push(tab);
  return `${tab.name} opens`;
}

function createTab(simulation: Simulation, device: Device, page = device.page) {
  const name = `${device.person.name}'s device ${simulation.devices.indexOf(device)}`;
  return new DocumentTab(`${name} tab ${page === device.page ? 1 : 2}`, device, page);
}

/** Returns what is left to save, or "" if nothing is. */
async function describeUnsavedWork({ tabs, people, docId }: State): Promise<string> {
  for (const tab of tabs) {
    if ((await tab.readEditorText()) !== undefined) return `${tab.name} has an editor`;
    if (await countStoredDrafts(tab.page)) return `${tab.name} has a stored draft`;
  }
  for (const person of people)
    if ((await person.call("listDrafts", { docId })).drafts.length)
      return `${person.name} has a server draft`;
  return "";
}

/** Saves everything that the screens offer, and then compares the document with the typed lines. */
async function verifyState(state: State) {
  const saveOfferedText = async () => {
    for (const tab of state.tabs) await tab.saveOfferedText();
    return describeUnsavedWork(state);
  };
  // Skips the backoff of failed saves and releases.
  for (const { page } of state.tabs) await page.evaluate(() => dispatchEvent(new Event("online")));
  await expect.poll(saveOfferedText, { timeout: 90_000, intervals: [200] }).toBe("");

  const { docId, people, typedLines, discardedLines } = state;
  const [{ version }] = (await people[0].call("listRevisions", { docId })).revisions;
  const savedLines = (await people[0].call("getRevision", { docId, version })).content.split("\n");
  const expectedLines = typedLines.filter((line) => !discardedLines.has(line) || savedLines.includes(line));
  expect(savedLines.toSorted()).toEqual([...INITIAL_LINES, ...expectedLines].sort());
}

defineModelTests<State>("every typed line is saved once, offered as a draft, or discarded on purpose", {
  defaultSeed: 4,
  defaultStepCount: 30,
  verificationInterval: 30,
  async createState(simulation) {
    const family = await createFamily({ names: ["Dad", "Mum"] });
    const { docId, path } = await createDocument(family, INITIAL_LINES.join("\n"), "Rota");
    for (const person of [family.mom, family.mom, family.dad]) await simulation.addDevice(person, path);
    const tabs = simulation.devices.map((device) => createTab(simulation, device));
    const people = [family.dad, family.mom];
    return { simulation, docId, path, people, tabs, typedLines: [], discardedLines: new Set() };
  },
  actions: {
    typeLine: defineTabAction(24, typeLine),
    startEditing: defineTabAction(3, (tab) => tab.pressButton("✏️ Edit")),
    continueHere: defineTabAction(8, (tab) => tab.pressButton("Continue here")),
    continueDraft: defineTabAction(6, (tab) => tab.continueDraft()),
    takeOver: defineTabAction(2, (tab) => tab.takeOverLock()),
    watchLock: defineTabAction(1, (tab) => tab.pressButton("Notify me")),
    save: defineTabAction(3, (tab) => tab.saveText("button")),
    saveAndKeepLock: defineTabAction(3, (tab) => tab.saveText("shortcut")),
    discardText: defineTabAction(1, discardText),
    leaveAndReturn: defineTabAction(1, (tab) => tab.leaveAndReturn()),
    toggleSecondTab: { weight: 1, run: toggleSecondTab },
    reloadDevice: { weight: 1, run: reloadDevice },
    toggleLink: { weight: 2, run: toggleLink },
    outliveLock: defineTabAction(1, async (_tab, { simulation }, random) => {
      if (random.nextInteger(3) > 0) return false;
      await simulation.setTime(simulation.clock.getTime() + 31 * MINUTE_MS);
      return "and all others sleep for 31 minutes";
    }),
  },
  verifyState,
});
