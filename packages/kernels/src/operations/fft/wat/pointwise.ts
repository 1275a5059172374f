import { InterleavedComplex } from "./complex.js";
import { type Body, get, type Module } from "./module.js";
import { type Vector, Vectors } from "./vectors.js";

/** Access to the points that one turn of a loop handles. */
export interface Points {
  readonly math: InterleavedComplex;
  /** Reads at the address in a local. Through a falling address, the points come in falling order. */
  load(local: string): Vector;
  store(local: string, points: Vector): void;
}

/**
 * Runs `fill` over `count` interleaved points, a vector at a time and then singly. `cursors` names
 * the locals that hold the address of the next point, and which way each one moves.
 */
export function eachPoint(
  module: Module,
  body: Body,
  {
    count,
    inverse = false,
    cursors,
  }: { count: number; inverse?: boolean; cursors: Record<string, 1 | -1> },
  fill: (points: Points) => void,
): void {
  const vectors = new Vectors(module, body);
  const math = new InterleavedComplex(vectors, inverse);
  const run = (turns: number, together: number): void => {
    const bytes = together * module.pointBytes;
    const reverses = (local: string): boolean => together > 1 && cursors[local] === -1;
    const address = (local: string): string =>
      reverses(local) ? `(i32.sub ${get(local)} (i32.const ${module.pointBytes}))` : get(local);
    const ordered = (local: string, points: Vector): Vector =>
      reverses(local)
        ? vectors.permute(vectors.keep(`${local}.rising`, points), (lane) => lane ^ 2)
        : points;
    const steps = Object.entries(cursors).map(([local, sign]) => [local, sign * bytes]);
    body.repeat(turns, Object.fromEntries(steps), () =>
      fill({
        math,
        load: (local) =>
          vectors.keep(
            `${local}.points`,
            ordered(local, vectors.load(`${local}.stored`, address(local), 0, bytes < 16)),
          ),
        store: (local, points) =>
          vectors.store(address(local), 0, ordered(local, points), bytes < 16),
      }),
    );
  };
  const together = module.lanes / 2;
  run(Math.floor(count / together), together);
  run(count % together, 1);
}
