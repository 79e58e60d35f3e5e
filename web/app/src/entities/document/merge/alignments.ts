/**
 * Lists the plausible explanations of how a chunk's base became one side.
 *
 * A diff library returns one explanation, made of insertions and deletions. It reads "the third of five
 * identical lines was replaced" as "a line was inserted, and the last was deleted", and does not report that
 * other explanations exist. This module computes a weighted edit distance with substitutions instead, and
 * returns the extreme paths among those of minimum cost.
 */
import { areEqual, indexUniqueTokens } from "./tokens";

export interface Alignment {
  /** For each base token, its index in the side (unchanged or substituted), or `DELETED`. */
  sideIndexes: Int32Array;
  /** `insertions.get(i)` holds the tokens inserted before base token `i`. */
  insertions: Map<number, string[]>;
}

/** The remaining number of steps, shared by a whole merge so that its time is bounded. */
export interface WorkBudget {
  remainingSteps: number;
}

export interface TokenMetrics {
  budget: WorkBudget;
  /** Returns how much more than `MIN_GAP_COST` it costs to insert or delete `token`. */
  getWeight: (token: string) => number;
  /** Returns how different two unequal tokens are, from 0 to 1. */
  getDistance: (baseToken: string, sideToken: string) => number;
}

export const DELETED = -1;

/** A gap is an insertion or a deletion. */
const MIN_GAP_COST = 10;
/** Added for a token that occurs once in the base and once in the side, so that the two are matched. */
const UNIQUE_TOKEN_WEIGHT = 20;
const INITIAL_BAND_MARGIN = 4;
/** Limits the cost table to 16 MB. */
const MAX_TABLE_CELLS = 4_000_000;
const UNREACHABLE = 2 ** 30;

type Step = "pair" | "delete" | "insert";

/** The first two tie-breaks put gaps as early and as late as possible. The others separate the two kinds. */
const TIE_BREAKS: Step[][] = [
  ["pair", "insert", "delete"],
  ["delete", "insert", "pair"],
  ["delete", "pair", "insert"],
  ["insert", "pair", "delete"],
];

/** A function of the cell that aligns the first `row` base tokens with the first `column` side tokens. */
type GetCost = (row: number, column: number) => number;

/** The cost of each step into a cell. */
type CostModel = Record<Step, GetCost>;

/**
 * Returns two alignments, with gaps as early and as late as possible, or undefined if the budget or the memory
 * limit does not suffice. `isRepetitive` adds the explanations that only matter among repeated tokens.
 */
export function listAlignments(
  base: string[],
  side: string[],
  metrics: TokenMetrics,
  isRepetitive: boolean,
): Alignment[] | undefined {
  const models = createCostModels(base, side, metrics);
  const alignWith = (model: CostModel, tieBreaks: Step[][]) => {
    const getPrefixCost = computePrefixCosts(base.length, side.length, model, metrics.budget);
    return (
      getPrefixCost &&
      tieBreaks.map((steps) => traceAlignment(base.length, side, model, getPrefixCost, steps))
    );
  };
  if (!isRepetitive) return alignWith(models.byDistance, TIE_BREAKS.slice(0, 2));
  const byDistance = alignWith(models.byDistance, TIE_BREAKS);
  const inPlace = byDistance && alignWith(models.inPlace, TIE_BREAKS);
  const gapsOnly = inPlace && alignWith(models.gapsOnly, TIE_BREAKS);
  if (!gapsOnly) return undefined;
  const countEdits = (alignment: Alignment) => countBlockEdits(base, side, alignment);
  const maxEditCount = Math.min(...byDistance.map(countEdits));
  const alignments = [
    ...byDistance,
    ...inPlace,
    ...gapsOnly.filter((alignment) => countEdits(alignment) <= maxEditCount),
  ];
  return alignments.filter(
    ({ sideIndexes }, index) =>
      index === alignments.findIndex((other) => areEqual(other.sideIndexes, sideIndexes)),
  );
}

/** Counts the edits as a person makes them: consecutive insertions, deletions or substitutions are one. */
function countBlockEdits(base: string[], side: string[], { sideIndexes, insertions }: Alignment): number {
  const kinds = Array.from(sideIndexes, (sideIndex, index) =>
    sideIndex === DELETED ? "deleted" : side[sideIndex] === base[index] ? "unchanged" : "substituted",
  );
  return (
    insertions.size + kinds.filter((kind, index) => kind !== "unchanged" && kind !== kinds[index - 1]).length
  );
}

/**
 * The models differ in the cost of a substitution:
 * - `byDistance`: between one gap and two.
 * - `inPlace`: less than a gap, so that two swapped rows of a rota are also read as two substitutions.
 * - `gapsOnly`: more than two gaps, as in an ordinary diff, which finds inserted and deleted blocks.
 */
function createCostModels(base: string[], side: string[], { getWeight, getDistance }: TokenMetrics) {
  const [uniqueInBase, uniqueInSide] = [indexUniqueTokens(base), indexUniqueTokens(side)];
  const getGapCost = (token: string) =>
    MIN_GAP_COST +
    getWeight(token) +
    (uniqueInBase.has(token) && uniqueInSide.has(token) ? UNIQUE_TOKEN_WEIGHT : 0);
  const [deletionCosts, insertionCosts] = [base.map(getGapCost), side.map(getGapCost)];
  const getDeletionCost = (row: number) => deletionCosts[row - 1] ?? 0;
  const getInsertionCost = (column: number) => insertionCosts[column - 1] ?? 0;
  const getCostByDistance: GetCost = (row, column) => {
    const minCost = MIN_GAP_COST + 1;
    const maxCost = getDeletionCost(row) + getInsertionCost(column) - 1;
    return Math.round(
      minCost + (maxCost - minCost) * getDistance(base[row - 1] ?? "", side[column - 1] ?? ""),
    );
  };
  const getInPlaceCost: GetCost = (row, column) =>
    Math.min(getDeletionCost(row), getInsertionCost(column)) - 1;
  const createModel = (getSubstitutionCost: GetCost): CostModel => ({
    delete: getDeletionCost,
    insert: (_, column) => getInsertionCost(column),
    pair: (row, column) => (base[row - 1] === side[column - 1] ? 0 : getSubstitutionCost(row, column)),
  });
  return {
    byDistance: createModel(getCostByDistance),
    inPlace: createModel(getInPlaceCost),
    gapsOnly: createModel((row, column) => getDeletionCost(row) + getInsertionCost(column) + 1),
  };
}

/** Returns the minimum cost of reaching a cell with `step` as the last step. */
function getPathCost(model: CostModel, getPrefixCost: GetCost, step: Step, row: number, column: number) {
  const previousCost = getPrefixCost(
    step === "insert" ? row : row - 1,
    step === "delete" ? column : column - 1,
  );
  return previousCost === UNREACHABLE ? UNREACHABLE : previousCost + model[step](row, column);
}

/**
 * Computes the minimum cost of each cell within a band around the diagonal. The band is widened until any
 * path that leaves it would cost more than the best path inside it (Ukkonen's bound).
 */
function computePrefixCosts(
  baseLength: number,
  sideLength: number,
  model: CostModel,
  budget: WorkBudget,
): GetCost | undefined {
  const lengthDifference = Math.abs(sideLength - baseLength);
  // One chunk may not use up the budget of the others.
  const reservedSteps = budget.remainingSteps / 2;
  for (let margin = INITIAL_BAND_MARGIN; ; margin *= 4) {
    const width = Math.min(lengthDifference + 2 * margin, sideLength) + 1;
    const cellCount = (baseLength + 1) * width;
    if (cellCount > Math.min(MAX_TABLE_CELLS, budget.remainingSteps - reservedSteps)) return undefined;
    const minDiagonal = Math.min(0, sideLength - baseLength) - margin;
    const getRowStart = (row: number) => Math.max(0, Math.min(row + minDiagonal, sideLength + 1 - width));
    const table = new Int32Array(cellCount);
    const getPrefixCost: GetCost = (row, column) => {
      const offset = column - getRowStart(row);
      return row < 0 || offset < 0 || offset >= width ? UNREACHABLE : (table[row * width + offset] ?? 0);
    };
    for (let row = 0; row <= baseLength; row++) {
      if ((budget.remainingSteps -= width) < reservedSteps) return undefined;
      for (let offset = row === 0 ? 1 : 0; offset < width; offset++) {
        const column = getRowStart(row) + offset;
        table[row * width + offset] = Math.min(
          getPathCost(model, getPrefixCost, "pair", row, column),
          getPathCost(model, getPrefixCost, "delete", row, column),
          getPathCost(model, getPrefixCost, "insert", row, column),
        );
      }
    }
    const minCostOutsideBand = (lengthDifference + 2 * (margin + 1)) * MIN_GAP_COST;
    if (width > sideLength || getPrefixCost(baseLength, sideLength) < minCostOutsideBand)
      return getPrefixCost;
  }
}

/** Follows a minimum-cost path backwards, taking the first possible of `steps` at each cell. */
function traceAlignment(
  baseLength: number,
  side: string[],
  model: CostModel,
  getPrefixCost: GetCost,
  steps: Step[],
): Alignment {
  const sideIndexes = new Int32Array(baseLength).fill(DELETED);
  const insertions = new Map<number, string[]>();
  let row = baseLength;
  let column = side.length;
  const isOptimal = (step: Step) =>
    getPathCost(model, getPrefixCost, step, row, column) === getPrefixCost(row, column);
  while (row > 0 || column > 0) {
    const step = steps.find(isOptimal);
    if (step === "pair") sideIndexes[--row] = --column;
    else if (step === "delete") row--;
    else {
      if (!insertions.has(row)) insertions.set(row, []);
      insertions.get(row)?.push(side[--column] ?? "");
    }
  }
  for (const tokens of insertions.values()) tokens.reverse();
  return { sideIndexes, insertions };
}
