/** Measures how alike two lines are, from the words and the pairs of adjacent words that they share. */
import type { TokenMetrics, WorkBudget } from "./alignments";
import { splitWords } from "./tokens";

/** Longer lines weigh more, so that paragraphs are aligned with each other before blank lines are. */
const WEIGHT_PER_WORD = 2;
const MAX_LINE_WEIGHT = 30;

export interface LineMetrics extends TokenMetrics {
  /** False if `side` is a new line in the position of a deleted one, so that edits to `base` do not apply to it. */
  isEditOf: (base: string, side: string) => boolean;
}

function extractFeatures(line: string) {
  const words = splitWords(line.toLowerCase()).filter((token) => /[\p{L}\p{N}]/u.test(token));
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  return { words: new Set(words), wordsAndPairs: new Set([...words, ...pairs]) };
}

export function createLineMetrics(budget: WorkBudget): LineMetrics {
  const cache = new Map<string, ReturnType<typeof extractFeatures>>();
  const getFeatures = (line: string) => {
    let features = cache.get(line);
    if (!features) cache.set(line, (features = extractFeatures(line)));
    return features;
  };
  const countShared = (first: Set<string>, second: Set<string>) => {
    budget.remainingSteps -= first.size;
    let count = 0;
    for (const feature of first) if (second.has(feature)) count++;
    return count;
  };
  return {
    budget,
    getWeight: (line) => Math.min(WEIGHT_PER_WORD * getFeatures(line).words.size, MAX_LINE_WEIGHT),
    getDistance(base, side) {
      const [first, second] = [getFeatures(base).wordsAndPairs, getFeatures(side).wordsAndPairs];
      return 1 - (2 * countShared(first, second)) / (first.size + second.size || 1);
    },
    isEditOf(base, side) {
      const [first, second] = [getFeatures(base).words, getFeatures(side).words];
      return 2 * countShared(first, second) >= Math.min(first.size, second.size);
    },
  };
}
