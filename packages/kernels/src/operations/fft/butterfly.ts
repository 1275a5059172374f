import { times } from "../../source-text.js";

/** How a language writes complex arithmetic. A value may be an expression not yet evaluated. */
export interface Arithmetic<Value> {
  add(a: Value, b: Value): Value;
  subtract(a: Value, b: Value): Value;
  /** Multiplies by −i, which costs nothing. */
  turn(a: Value): Value;
  scale(factor: number, a: Value): Value;
  /** sum + factor × a */
  addScaled(sum: Value, factor: number, a: Value): Value;
  /** Evaluates a value once, so that it can be used many times. */
  keep(name: string, a: Value): Value;
  /** A smaller butterfly, which a language may call or write out in place. */
  transform(name: string, points: readonly Value[]): readonly Value[];
}

/** The forward transform of a few points, for any number of them. */
export function butterfly<Value>(points: readonly Value[], math: Arithmetic<Value>): Value[] {
  const radix = points.length;
  if (radix === 1) return [...points];
  if (radix === 2) {
    const [a, b] = [at(points, 0), at(points, 1)];
    return [math.add(a, b), math.subtract(a, b)];
  }
  const prime = times(radix, (index) => index + 2).find((factor) => radix % factor === 0) ?? radix;
  if (prime === radix) return oddPrime(points, math);
  let power = prime;
  while (radix % (power * prime) === 0) power *= prime;
  if (power < radix) return coprime(points, power, math);
  return cooleyTukey(points, prime === 2 && radix > 4 ? 4 : prime, math);
}

/** The item at an index that wraps round. */
export function at<Item>(items: readonly Item[], index: number): Item {
  return items[index % items.length] as Item;
}

/** Pairs each point with its mirror image, which halves the multiplications. */
function oddPrime<Value>(points: readonly Value[], math: Arithmetic<Value>): Value[] {
  const radix = points.length;
  const pairs = times((radix - 1) / 2, (index) => {
    const k = index + 1;
    const [a, b] = [at(points, k), at(points, radix - k)];
    const sum = math.keep(`sum${k}`, math.add(a, b));
    return { k, sum, difference: math.keep(`difference${k}`, math.subtract(a, b)) };
  });
  const results = [pairs.reduce((total, { sum }) => math.add(total, sum), at(points, 0))];
  for (const { k: bin } of pairs) {
    const angle = (k: number): number => (2 * Math.PI * ((k * bin) % radix)) / radix;
    let even = at(points, 0);
    let odd = math.scale(Math.sin(angle(1)), at(pairs, 0).difference);
    for (const { k, sum, difference } of pairs) {
      even = math.addScaled(even, Math.cos(angle(k)), sum);
      if (k > 1) odd = math.addScaled(odd, Math.sin(angle(k)), difference);
    }
    even = math.keep(`even${bin}`, even);
    odd = math.keep(`odd${bin}`, math.turn(odd));
    results[bin] = math.add(even, odd);
    results[radix - bin] = math.subtract(even, odd);
  }
  return results;
}

/** Good and Thomas: factors with no common divisor need no twiddles between them. */
function coprime<Value>(points: readonly Value[], width: number, math: Arithmetic<Value>): Value[] {
  const height = points.length / width;
  const rows = times(height, (row) =>
    math.transform(
      `row${row}`,
      times(width, (column) => at(points, row * width + column * height)),
    ),
  );
  const columns = times(width, (column) =>
    math.transform(
      `column${column}`,
      rows.map((row) => at(row, column)),
    ),
  );
  return times(points.length, (bin) => at(at(columns, bin), bin));
}

function cooleyTukey<Value>(
  points: readonly Value[],
  width: number,
  math: Arithmetic<Value>,
): Value[] {
  const radix = points.length;
  const height = radix / width;
  const rows = times(height, (row) =>
    math.transform(
      `row${row}`,
      times(width, (column) => at(points, row + column * height)),
    ),
  );
  const columns = times(width, (column) =>
    math.transform(
      `column${column}`,
      rows.map((row, index) => rotate(at(row, column), (index * column) / radix, math)),
    ),
  );
  return times(radix, (bin) => at(at(columns, bin), Math.floor(bin / width)));
}

/** Multiplies by e^(−2πi · turns). */
function rotate<Value>(point: Value, turns: number, math: Arithmetic<Value>): Value {
  if (turns === 0) return point;
  const turned = math.turn(point);
  if (turns === 1 / 4) return turned;
  if (turns === 1 / 8) return math.scale(Math.SQRT1_2, math.add(turned, point));
  if (turns === 3 / 8) return math.scale(Math.SQRT1_2, math.subtract(turned, point));
  const angle = 2 * Math.PI * turns;
  return math.addScaled(math.scale(Math.cos(angle), point), Math.sin(angle), turned);
}
