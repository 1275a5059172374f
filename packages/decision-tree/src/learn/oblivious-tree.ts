// An oblivious tree asks the same question throughout a level. A cell's leaf is then a byte of
// answers, so four cells go down together, in one 32-bit word.

/** Asks whether a cell's bin in one column is above a bound. */
export interface Question {
  readonly column: number;
  readonly bound: number;
}

export interface ObliviousTree {
  readonly questions: readonly Question[];
  /** For each leaf, whose number has a bit for each answer, the first one highest. */
  readonly values: Float64Array;
}

/** As many answers as fit in a byte. */
const depth = 8;

/** For each of four cells, a 1 in its byte if its bin is above the bound that `lift` stands for. */
function answers(bins: Int32Array, word: number, lift: number): number {
  return (((bins[word] as number) + (lift | 0)) >> 7) & 0x01010101;
}

type Four<Item> = [Item, Item, Item, Item];

/** Adding this to a word of bins sets the top bit of just those that are above the bound. */
function liftOf({ bound }: Question): number {
  return (127 - bound) * 0x01010101;
}

/** Shifts the answers to four questions into every cell's byte. */
function ask(
  questions: readonly Question[],
  columns: readonly Int32Array[],
  words: Int32Array,
): void {
  const [a, b, c, d] = questions.map(({ column }) => columns[column]) as Four<Int32Array>;
  const [liftA, liftB, liftC, liftD] = questions.map(liftOf) as Four<number>;
  for (let at = 0; at < words.length; at++) {
    words[at] =
      (((words[at] as number) & 0x0f0f0f0f) << 4) |
      (answers(a, at, liftA) << 3) |
      (answers(b, at, liftB) << 2) |
      (answers(c, at, liftC) << 1) |
      answers(d, at, liftD);
  }
}

function addValues(values: Float64Array, leaves: Uint8Array, sums: Float64Array): void {
  for (let cell = 0; cell < sums.length; cell++) {
    (sums[cell] as number) += values[leaves[cell] as number] as number;
  }
}

/** Adds what the trees predict for each cell to `sums`. Columns are padded to whole words. */
export function addPredictions(
  trees: readonly ObliviousTree[],
  columns: readonly Uint8Array[],
  sums: Float64Array,
): void {
  const wordColumns = columns.map(({ buffer }) => new Int32Array(buffer));
  const words = new Int32Array(Math.ceil(sums.length / 4));
  const leaves = new Uint8Array(words.buffer);
  for (const { questions, values } of trees) {
    ask(questions.slice(0, 4), wordColumns, words);
    ask(questions.slice(4), wordColumns, words);
    addValues(values, leaves, sums);
  }
}

/** The cells that one tree is fitted to. The arrays are reused, and filled up to `size`. */
export interface Batch {
  size: number;
  readonly cells: Int32Array;
  /** Already multiplied by the weights. */
  readonly residuals: Float64Array;
  readonly weights: Float64Array;
  readonly leaves: Uint8Array;
  /** Added to every leaf's weight, which draws small leaves towards 0. */
  readonly damping: number;
}

/** A column to try, with its bins merged: bin b falls in range (b + offset) >> shift. */
export interface Candidate {
  readonly column: number;
  readonly shift: number;
  readonly offset: number;
}

/** The most ranges that a candidate's bins may fall in. */
export const rangeCount = 9;

const histogram = new Float64Array(2 * rangeCount * 2 ** depth);
const scores = new Float64Array(rangeCount - 1);

/** The question about one column that best explains the residuals, across all the leaves so far. */
function bestQuestion(
  bins: Uint8Array,
  { column, shift, offset }: Candidate,
  batch: Batch,
  leafCount: number,
): Question & { score: number } {
  const { size, cells, residuals, weights, leaves, damping } = batch;
  const stride = 2 * rangeCount;
  histogram.fill(0, 0, stride * leafCount);
  for (let at = 0; at < size; at++) {
    const range = ((bins[cells[at] as number] as number) + offset) >> shift;
    const slot = (leaves[at] as number) * stride + 2 * range;
    (histogram[slot] as number) += residuals[at] as number;
    (histogram[slot + 1] as number) += weights[at] as number;
  }
  scores.fill(0);
  for (let start = 0; start < stride * leafCount; start += stride) {
    let sum = 0;
    let weight = 0;
    for (let slot = start; slot < start + stride; slot += 2) {
      sum += histogram[slot] as number;
      weight += histogram[slot + 1] as number;
    }
    let lowSum = 0;
    let lowWeight = 0;
    for (let range = 0; weight > 0 && range < scores.length; range++) {
      lowSum += histogram[start + 2 * range] as number;
      lowWeight += histogram[start + 2 * range + 1] as number;
      const highSum = sum - lowSum;
      (scores[range] as number) +=
        (lowSum * lowSum) / (lowWeight + damping) +
        (highSum * highSum) / (weight - lowWeight + damping);
    }
  }
  const score = Math.max(...scores);
  return { column, bound: ((scores.indexOf(score) + 1) << shift) - offset - 1, score };
}

/** Fits a tree that takes a step of `rate` towards the residuals. */
export function fitTree(
  columns: readonly Uint8Array[],
  candidatesAt: (level: number) => readonly Candidate[],
  batch: Batch,
  rate: number,
): ObliviousTree {
  const { size, cells, leaves } = batch;
  leaves.fill(0, 0, size);
  const questions = Array.from({ length: depth }, (_, level): Question => {
    const { column, bound } = candidatesAt(level)
      .map((one) => bestQuestion(columns[one.column] as Uint8Array, one, batch, 2 ** level))
      .reduce((best, next) => (next.score > best.score ? next : best));
    const bins = columns[column] as Uint8Array;
    for (let at = 0; at < size; at++) {
      leaves[at] =
        2 * (leaves[at] as number) + ((bound - (bins[cells[at] as number] as number)) >>> 31);
    }
    return { column, bound };
  });
  const sums = new Float64Array(2 ** depth);
  const weights = new Float64Array(2 ** depth).fill(batch.damping);
  for (let at = 0; at < size; at++) {
    (sums[leaves[at] as number] as number) += batch.residuals[at] as number;
    (weights[leaves[at] as number] as number) += batch.weights[at] as number;
  }
  return { questions, values: sums.map((sum, leaf) => (rate * sum) / (weights[leaf] as number)) };
}
