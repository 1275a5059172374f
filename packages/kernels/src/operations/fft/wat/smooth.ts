// A smooth length, by decimation in time. The first pass reads the caller's interleaved points and
// leaves rows of its radix in digit-reversed order, as blocks of a vector of real parts and one of
// imaginary parts. Later passes combine rows in place, depth first so that they work in the cache,
// and the last one interleaves again. A row that does not fill its blocks overlaps its last two.
import { PlanError, type StockhamPlan } from "@kernelpick/fft-planner";
import { times } from "../../../source-text.js";
import { at } from "../butterfly.js";
import { blockStarts } from "../tables.js";
import { InterleavedComplex, type Parts, PlanarComplex } from "./complex.js";
import { type Body, get, integer, type Module, plus } from "./module.js";
import { type Vector, Vectors } from "./vectors.js";

const blockBytes = 32;
/** Passes over this little memory gain nothing from going depth first. */
const cachedBytes = 8192;

interface Smooth {
  readonly module: Module;
  readonly name: string;
  readonly radices: readonly number[];
  readonly inverse: boolean;
  /** The first radix, and where in a row each of its blocks starts. */
  readonly width: number;
  readonly starts: readonly number[];
}

/** The rows that have been combined before a pass. */
function rowsBefore({ radices }: Smooth, pass: number): number {
  return radices.slice(1, pass).reduce((rows, radix) => rows * radix, 1);
}

function transposed(vectors: Vectors, name: string, rows: readonly Vector[]): Vector[] {
  if (rows.length === 2) return vectors.zip(at(rows, 0), at(rows, 1));
  const pairs = [0, 2]
    .flatMap((row) => vectors.zip(at(rows, row), at(rows, row + 1)))
    .map((pair, index) => vectors.keep(`${name}.pair${index}`, pair));
  return [0, 1].flatMap((half) => vectors.zip(at(pairs, half), at(pairs, half + 2), 2));
}

function defineFirstPass(smooth: Smooth): string {
  const { module, name, radices, width, starts } = smooth;
  const rows = rowsBefore(smooth, radices.length);
  const together = module.lanes / 2;
  const order = module.table(`${name}.order`, {
    table: "rowOrder",
    radices: radices.slice(1).join("x"),
    rowBytes: starts.length * blockBytes,
  });
  const comment = `Radix ${width}, from interleaved points to ${rows} rows of blocks.`;
  return module.define(`${name}.pass1`, comment, ["from", "work"], (body) => {
    const vectors = new Vectors(module, body);
    const butterflies = (count: number) => (): void => {
      const half = count < together;
      const x = times(width, (r) =>
        vectors.load(`x${r}`, get("from"), r * rows * module.pointBytes, half),
      );
      const y = new InterleavedComplex(vectors, smooth.inverse).transform("y", x);
      const targets = times(count, (row) =>
        body.set(
          `row${row}`,
          `(i32.add ${get("work")} (i32.load offset=${4 * row} ${get("order")}))`,
        ),
      );
      for (const [block, start] of starts.entries()) {
        const parts = transposed(vectors, `block${block}`, y.slice(start, start + module.lanes));
        for (const [index, part] of parts.slice(0, 2 * count).entries()) {
          vectors.store(at(targets, index >> 1), block * blockBytes + (index % 2) * 16, part);
        }
      }
    };
    body.set("order", order);
    body.repeat(
      Math.floor(rows / together),
      { from: 16, order: 4 * together },
      butterflies(together),
    );
    body.repeat(rows % together, {}, butterflies(1));
  });
}

/** The butterflies of one block of each of `radix` rows, which start at the local `at`. */
function combine(smooth: Smooth, vectors: Vectors, radix: number, stepBytes: number): Parts[] {
  const math = new PlanarComplex(vectors, smooth.inverse);
  const load = (name: string, address: string, offset: number): Parts => ({
    re: vectors.load(`${name}.re`, get(address), offset),
    im: vectors.load(`${name}.im`, get(address), offset + 16),
  });
  const twiddled = (r: number): Parts => {
    const x = load(`x${r}`, "at", r * stepBytes);
    if (r === 0) return x;
    const { re, im } = load(`w${r}`, "twiddle", (r - 1) * blockBytes);
    return math.keep(`twiddled${r}`, math.times(x, re, im));
  };
  // The first point is needed last. Engines keep loads in order, so loading it last saves a spill.
  const points = times(radix, (r) => twiddled(radix - 1 - r));
  return math.transform("y", points.toReversed());
}

function twiddlesOf(smooth: Smooth, pass: number): string {
  const { module, name, radices, width } = smooth;
  const [rows, radix] = [rowsBefore(smooth, pass), at(radices, pass)];
  const table = { table: "blockTwiddles", width, rows, radix, lanes: module.lanes } as const;
  return module.table(`${name}.twiddles${pass + 1}`, table);
}

/** Defines `(start, count)`, which finishes so many transforms, running the passes before it too. */
function defineMiddlePass(smooth: Smooth, pass: number): string | undefined {
  if (pass === 0) return undefined;
  const { module, name, radices, starts, width } = smooth;
  const [radix, rows] = [at(radices, pass), rowsBefore(smooth, pass)];
  const stepBytes = rows * starts.length * blockBytes;
  const earlier = defineMiddlePass(smooth, pass - 1);
  const isCached = radix * stepBytes < cachedBytes;
  const comment = `Radix ${radix}, in place, giving transforms of ${rows * width * radix} points.`;
  return module.define(`${name}.pass${pass + 1}`, comment, ["start", "count"], (body) => {
    const vectors = new Vectors(module, body);
    const twiddles = body.set("twiddles", twiddlesOf(smooth, pass));
    if (earlier && isCached)
      body.call(earlier, get("start"), `(i32.mul ${get("count")} ${integer(radix)})`);
    body.repeat(get("count"), { start: radix * stepBytes }, () => {
      if (earlier && !isCached) body.call(earlier, get("start"), integer(radix));
      body.set("at", get("start"));
      body.set("twiddle", twiddles);
      body.repeat(
        rows * starts.length,
        { at: blockBytes, twiddle: (radix - 1) * blockBytes },
        () => {
          for (const [r, { re, im }] of combine(smooth, vectors, radix, stepBytes).entries()) {
            vectors.store(get("at"), r * stepBytes, re);
            vectors.store(get("at"), r * stepBytes + 16, im);
          }
        },
      );
    });
  });
}

function lastPass(smooth: Smooth, body: Body): void {
  const { module, radices, starts, width } = smooth;
  const pass = radices.length - 1;
  const [radix, rows] = [at(radices, pass), rowsBefore(smooth, pass)];
  const vectors = new Vectors(module, body);
  const butterflies = (): void => {
    const results = combine(smooth, vectors, radix, rows * starts.length * blockBytes);
    for (const [r, { re, im }] of results.entries()) {
      for (const [half, points] of vectors.zip(re, im).entries()) {
        vectors.store(get("to"), r * rows * width * module.pointBytes + 16 * half, points);
      }
    }
  };
  const steps = { at: blockBytes, to: blockBytes, twiddle: (radix - 1) * blockBytes };
  const overlapBytes = starts.length * blockBytes - width * module.pointBytes;
  body.set("twiddle", twiddlesOf(smooth, pass));
  if (overlapBytes === 0) {
    body.repeat(rows * starts.length, steps, butterflies);
    return;
  }
  body.repeat(rows, {}, () => {
    body.repeat(starts.length - 1, steps, butterflies);
    body.set("to", plus(get("to"), -overlapBytes));
    body.repeat(1, steps, butterflies);
  });
}

/** Defines `(from, to)`, a transform between two separate places. */
export function defineSmooth(
  module: Module,
  name: string,
  plan: StockhamPlan,
  inverse: boolean,
): string {
  const { length, radices } = plan;
  const comment = `The ${inverse ? "inverse" : "forward"} transform of ${length} points.`;
  return module.define(name, comment, ["from", "to"], (body) => {
    if (radices.length === 1) {
      const vectors = new Vectors(module, body);
      const [bytes, half] = [module.pointBytes, module.pointBytes < 16];
      const x = times(length, (r) => vectors.load(`x${r}`, get("from"), r * bytes, half));
      const y = new InterleavedComplex(vectors, inverse).transform("y", x);
      for (const [r, point] of y.entries()) vectors.store(get("to"), r * bytes, point, half);
      return;
    }
    const width = at(radices, 0);
    if (width < module.lanes) {
      throw new PlanError(
        `in WebAssembly the first radix must be at least ${module.lanes}, not ${width}`,
      );
    }
    const starts = blockStarts(width, module.lanes);
    const smooth = { module, name, radices, inverse, width, starts };
    const workPoints = (length / width) * starts.length * module.lanes;
    const work = body.set(
      "at",
      workPoints === length ? get("to") : module.scratch(`${name}.work`, workPoints),
    );
    body.call(defineFirstPass(smooth), get("from"), work);
    const middle = defineMiddlePass(smooth, radices.length - 2);
    if (middle) body.call(middle, work, integer(at(radices, radices.length - 1)));
    lastPass(smooth, body);
  });
}
