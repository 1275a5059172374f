import { times } from "../../source-text.js";
import { vectorBytes } from "./simd.js";
import { get, set } from "./text.js";

/** The vectors that {@link transpose} needs as locals. */
export function transposeLocals(lanes: number): string[] {
  return times(Math.log2(lanes), (round) => times(lanes, (row) => `row${round}_${row}`)).flat();
}

/** Interleaving the two halves of a square's rows transposes it after log₂(lanes) rounds. */
export function transpose(rows: readonly string[]): {
  statements: string[];
  results: readonly string[];
} {
  const lanes = rows.length;
  const laneBytes = vectorBytes / lanes;
  const statements: string[] = [];
  let results = rows;
  for (let round = 0; 2 ** round < lanes; round++) {
    const name = (row: number): string => `row${round}_${row}`;
    statements.push(...results.map((value, row) => set(name(row), value)));
    results = times(lanes, (row) => {
      const pattern = times(vectorBytes, (byte) => {
        const lane = Math.floor(byte / laneBytes);
        const source = (lane % 2) * lanes + (row % 2) * (lanes / 2) + (lane >> 1);
        return source * laneBytes + (byte % laneBytes);
      });
      return `(i8x16.shuffle ${pattern.join(" ")} ${get(name(row >> 1))} ${get(name((row >> 1) + lanes / 2))})`;
    });
  }
  return { statements, results };
}
