/**
 * A product in which a team of threads shares the depth of one small tile of C. They read the factors
 * straight from memory, which suits factors that lie along k, and add their sums through shared memory.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { SpaceDefinition } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { unravel } from "../../../toolkit/portable/positions.js";
import type { Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";

export type Teamwork = {
  /** The tile has four rows, and so many columns. */
  readonly columns: number;
  /** The threads that share a tile. */
  readonly team: number;
};

export const teamThreads = 128;
const tileRows = 4;

/** One thread's share. Rows and columns past the end of C repeat the last. */
export interface Share {
  readonly matrix: Value;
  readonly rows: readonly Value[];
  readonly columns: readonly Value[];
  /** Its number in the team. */
  readonly member: Value;
}

export interface Element {
  readonly matrix: Value;
  readonly row: Value;
  readonly column: Value;
}

export function teamSpace({ n }: GemmProblem): SpaceDefinition {
  return { parameters: { columns: sizesCovering(n, [1, 2, 4]), team: [4, 8, 16, 32, 64] } };
}

/** A team grows while the device has idle threads, and each member at least two of the `steps`. */
export function guessTeamwork(
  { m, n, batch }: GemmProblem,
  device: DeviceInfo,
  steps: number,
): Teamwork {
  const columns = n > 2 ? 4 : Math.max(1, n);
  const tiles = Math.ceil(m / tileRows) * Math.ceil(n / columns) * batch;
  const wanted = Math.min(steps / 2, (2048 * device.computeUnits) / tiles);
  return { columns, team: wanted >= 64 ? 64 : wanted >= 32 ? 32 : 8 };
}

/** Takes an element's whole sum. For an even row, `next` gives that of the row below. */
export type Finish = (element: Element, sum: Value, next?: () => Value) => void;

/** `multiply` gives a thread's sums, a column after another. */
export function writeTeamProduct(
  k: Writer,
  { columns, team }: Teamwork,
  multiply: (share: Share) => readonly Value[],
  finish: Finish,
): void {
  const tilesPerGroup = teamThreads / team;
  k.derive({
    tilesM: `ceil(m / ${tileRows})`,
    tilesN: `ceil(n / ${columns})`,
    tiles: "tilesM * tilesN * batch",
  });
  k.entry("multiply", { groups: `ceil(tiles / ${tilesPerGroup})` }, ({ group, thread }) => {
    const [m, n] = [k.size("m"), k.size("n")];
    const tile = k.let(
      "tile",
      group.times(tilesPerGroup).plus(thread.shiftedRight(Math.log2(team))),
    );
    const member = k.let("member", thread.and(team - 1));
    const axes = [
      ["across", "tilesN"],
      ["down", "tilesM"],
      ["matrix", "batch"],
    ] as const;
    const [across, down, matrix] = unravel(
      k,
      k.let("kept", tile.min(k.size("tiles").minus(1))),
      axes,
    );
    const [top, left] = [k.let("top", down.times(tileRows)), k.let("left", across.times(columns))];
    const sums = multiply({
      matrix,
      member,
      rows: times(tileRows, (row) => k.let(`row${row}`, top.plus(row).min(m.minus(1)))),
      columns: times(columns, (column) =>
        k.let(`column${column}`, left.plus(column).min(n.minus(1))),
      ),
    });

    // An odd pitch keeps the members, who each add up one element, in different banks.
    const pitch = teamThreads + 1;
    const shared = k.shared("sums", sums[0] as Value, sums.length * pitch);
    for (const [at, sum] of sums.entries()) k.assign(shared(thread.plus(at * pitch)), sum);
    k.barrier();
    k.loop("element", { from: member, to: sums.length, by: team }, (element) => {
      const first = k.let("first", element.times(pitch).plus(thread).minus(member));
      const totalFrom = (start: Value): Value => {
        const total = k.variable("total", shared(start));
        k.loop("other", { from: 1, to: team }, (other) =>
          k.assign(total, total.plus(shared(start.plus(other)))),
        );
        return total;
      };
      const total = totalFrom(first);
      const row = k.let("row", top.plus(element.and(tileRows - 1)));
      const column = k.let("column", left.plus(element.shiftedRight(Math.log2(tileRows))));
      const isInside = tile.below(k.size("tiles")).and(row.below(m)).and(column.below(n));
      k.when(isInside, () =>
        finish({ matrix, row, column }, total, () => totalFrom(first.plus(pitch))),
      );
    });
  });
}
