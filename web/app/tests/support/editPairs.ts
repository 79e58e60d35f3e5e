/** Generates a text, two concurrent edits of it, and the result that their authors intended. */

export interface EditPair {
  base: string;
  mine: string;
  theirs: string;
  expected: string;
}

type Random = ReturnType<typeof createRandom>;

/** `parts[0]` is the whole line, unless the scenario lets two people edit different parts of one line. */
interface Scenario {
  createLines(random: Random): string[][];
  editPart(part: string, random: Random): string;
  createInsertion(random: Random): string[];
  /** The share of edits that insert or delete lines. */
  structuralShare: number;
  /** If set, deletions cover up to this many lines, and a third of them are moves. */
  maxBlockLength?: number;
  lineEnding?: string;
}

function createRandom(seed: number) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const getInteger = (min: number, max: number) => min + Math.floor(next() * (max - min + 1));
  return {
    next,
    getInteger,
    pick: <Item>(items: Item[]) => items[getInteger(0, items.length - 1)],
    repeat: <Item>(min: number, max: number, create: (index: number) => Item) =>
      Array.from({ length: getInteger(min, max) }, (_, index) => create(index)),
  };
}

const NAMES = ["Mum", "Dad", "Gran", "Sam", "Alex"];
const GROCERIES =
  "bread milk eggs rice tea jam soap oil salt apples pears beans tofu cheese butter flour sugar coffee pasta onions garlic lemons honey yoghurt".split(
    " ",
  );
const ENGLISH_WORDS =
  "the the the a a and and to to of we will meet team plan before after launch review budget next week send notes with every customer call is not ready for Friday".split(
    " ",
  );
const KOREAN_WORDS =
  "오늘 내일 회의에서 정한 내용을 그리고 그리고 우리는 우리는 함께 약을 먹고 산책을 한다 한다 할머니 병원에 간다 아침 저녁 꼭 확인 다음 주에 준비물을 챙긴다".split(
    " ",
  );

function createProseScenario(words: string[], newWords: string[]): Scenario {
  const createParagraph = (random: Random) => [
    ...random.repeat(8, 30, (index) => (index ? " " : "") + random.pick(words)),
  ];
  return {
    createLines: (random) => random.repeat(1, 5, () => [createParagraph(random), [""]]).flat(),
    editPart: (part, random) =>
      random.pick([
        part.replace(/\S+/, random.pick(newWords)),
        part.replace(/\S+/, random.pick([...words, ...newWords])),
        `${part} ${random.pick(newWords)}`,
        part.startsWith(" ") ? "" : part.toUpperCase(),
      ]),
    createInsertion: (random) => [createParagraph(random).join(""), ""],
    structuralShare: 0.2,
  };
}

const shoppingList: Scenario = {
  createLines: (random) => {
    const start = random.getInteger(0, 10);
    return [["Shopping"], ...random.repeat(4, 12, (index) => ["- [ ]", ` ${GROCERIES[start + index]}`])];
  },
  editPart: (part, random) =>
    part === "- [ ]" ? "- [x]" : `${part} ${random.pick(["x2", "(large)", "from the market"])}`,
  createInsertion: (random) =>
    random.repeat(1, 2, () => `- [ ] ${random.pick(GROCERIES)} ${random.getInteger(1, 999)} g`),
  structuralShare: 0.4,
};

export const SCENARIOS: Record<string, Scenario> = {
  "shopping list": shoppingList,
  "shopping list with CRLF": { ...shoppingList, lineEnding: "\r\n" },
  "shopping list with moved blocks": { ...shoppingList, maxBlockLength: 3 },
  "identical checkboxes": {
    createLines: (random) =>
      random
        .repeat(1, 3, (week) => [
          [`Week ${week + 1}`],
          ...random.repeat(4, 8, () => [random.next() < 0.2 ? "- [x] pill" : "- [ ] pill"]),
          [""],
        ])
        .flat(),
    editPart: (part) =>
      part.includes("[ ]") ? "- [x] pill" : part.includes("[x]") ? "- [ ] pill" : `${part}!`,
    createInsertion: (random) => [random.pick(["- [ ] pill", `note ${random.getInteger(1, 999)}`])],
    structuralShare: 0.15,
  },
  rota: {
    createLines: (random) => [
      ["Rota"],
      ...random.repeat(5, 14, () => [random.next() < 0.25 ? random.pick(NAMES) : "free"]),
    ],
    editPart: (part, random) => random.pick([...NAMES, "free"].filter((name) => name !== part)),
    createInsertion: (random) => [random.pick(["free", `guest ${random.getInteger(1, 999)}`])],
    structuralShare: 0.15,
  },
  table: {
    createLines: (random) =>
      random.repeat(3, 8, (day) => [`| ${day + 1} May |`, ...random.repeat(3, 3, () => " free |")]),
    editPart: (part, random) =>
      part.replace(/free|May/, (word) => (word === "May" ? "June" : random.pick(NAMES))),
    createInsertion: (random) => [`| ${random.getInteger(10, 31)} July | free | free | free |`],
    structuralShare: 0.2,
  },
  "menu with moved blocks": {
    createLines: (random) =>
      ["Mon", "Tue", "Wed", "Thu", "Fri"].flatMap((day) => [
        [day],
        ...random.repeat(2, 2, () => [random.pick(["- rice", "- rice", "- soup", "- noodles"])]),
        [""],
      ]),
    editPart: (part, random) => random.pick([`${part} x2`, `- ${random.pick(GROCERIES)}`]),
    createInsertion: (random) =>
      random.repeat(1, 3, () => `- ${random.pick(["rice", random.pick(GROCERIES)])}`),
    structuralShare: 0.6,
    maxBlockLength: 3,
  },
  "English prose": createProseScenario(ENGLISH_WORDS, ["urgent", "Monday", "draft", "new", "our", "10:30"]),
  "Korean prose": createProseScenario(KOREAN_WORDS, ["모레", "급히", "삼촌이", "두", "번", "10시에"]),
};

/** Each side makes one to three edits. No two edits touch the same part, deleted line or insertion point. */
export function* generateEditPairs(scenario: Scenario, seed: number, count: number): Generator<EditPair> {
  const random = createRandom(seed);
  while (count > 0) {
    const lines = scenario.createLines(random);
    const edits = new Map<string, { side: string; text: string[] }>();
    for (const side of ["mine", "theirs"]) {
      for (let remaining = random.getInteger(1, 3); remaining > 0; remaining--) {
        const lineIndex = random.getInteger(0, lines.length - 1);
        const partIndex = random.getInteger(0, lines[lineIndex].length - 1);
        const addEdit = (key: string, text: string[]) => edits.has(key) || edits.set(key, { side, text });
        if (random.next() >= scenario.structuralShare) {
          if (!edits.has(`delete ${lineIndex}`) && lines[lineIndex][partIndex])
            addEdit(`edit ${lineIndex} ${partIndex}`, [
              scenario.editPart(lines[lineIndex][partIndex], random),
            ]);
        } else if (random.next() < 0.5) addEdit(`insert ${lineIndex}`, scenario.createInsertion(random));
        else {
          const block = lines.slice(
            lineIndex,
            lineIndex + random.getInteger(1, scenario.maxBlockLength ?? 1),
          );
          const indexes = block.map((_, offset) => lineIndex + offset);
          const destinationKey =
            scenario.maxBlockLength &&
            random.next() < 1 / 3 &&
            `insert ${random.getInteger(0, lines.length - 1)}`;
          const isTaken = (key: string) =>
            key === destinationKey ||
            indexes.some((index) => key === `delete ${index}` || key.startsWith(`edit ${index} `));
          if ([...edits.keys()].some(isTaken)) continue;
          for (const index of indexes) addEdit(`delete ${index}`, []);
          if (destinationKey)
            addEdit(
              destinationKey,
              block.map((parts) => parts.join("")),
            );
        }
      }
    }
    const applyEdits = (...sides: string[]) => {
      const getText = (key: string) =>
        sides.includes(edits.get(key)?.side ?? "") ? edits.get(key)?.text : undefined;
      return lines
        .flatMap((parts, lineIndex) => [
          ...(getText(`delete ${lineIndex}`) ?? [
            parts.flatMap((part, partIndex) => getText(`edit ${lineIndex} ${partIndex}`) ?? part).join(""),
          ]),
          ...(getText(`insert ${lineIndex}`) ?? []),
        ])
        .map((line) => line + (scenario.lineEnding ?? "\n"))
        .join("");
    };
    const pair = { base: applyEdits(), mine: applyEdits("mine"), theirs: applyEdits("theirs") };
    // If two versions are equal, no program can tell that an edit was made.
    if (new Set(Object.values(pair)).size < 3) continue;
    count--;
    yield { ...pair, expected: applyEdits("mine", "theirs") };
  }
}
