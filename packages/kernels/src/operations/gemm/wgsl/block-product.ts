import { code, plus, times } from "../../../source-text.js";
import type { Reader } from "./readers.js";

/**
 * Statements that add to each of `sums` four rows of A, from `row`, times a column of B, from
 * `column`. They cover one of A's runs at each offset from `depth`. B's runs must lie along k.
 * Every load comes before the first product, so that all are in flight together.
 */
export function blockProduct(
  a: Reader,
  b: Reader,
  sums: readonly string[],
  offsets: readonly number[],
): string {
  const turns = offsets.map((offset, turn) => {
    const runs = times(4, (run) => `a${turn}_${run}`);
    const fetchA = runs.map((name, run) => {
      const [down, along] = a.direction === "outer" ? [0, run] : [run, 0];
      return `let ${name} = fetchA(${plus("row", down)}, ${plus("depth", offset + along)});`;
    });
    const quads = times(a.length / 4, (quad) => {
      const index = (turn * a.length) / 4 + quad;
      const depth = plus("depth", offset + 4 * quad);
      const block = `block${index}`;
      const product = (vector: string): string =>
        a.direction === "outer" ? `${block} * ${vector}` : `${vector} * ${block}`;
      return {
        fetchB: sums.map(
          (_, column) => `let b${index}_${column} = fetchB(${plus("column", column)}, ${depth});`,
        ),
        multiply: [
          `let ${block} = mat4x4f(${runs.map((run) => a.quad(run, quad)).join(", ")});`,
          ...sums.map((sum, column) => `${sum} += ${product(b.quad(`b${index}_${column}`, 0))};`),
        ],
      };
    });
    return { fetchA, quads };
  });
  const quads = turns.flatMap((turn) => turn.quads);
  return code`
    ${turns.map(({ fetchA }) => fetchA)}
    ${quads.map(({ fetchB }) => fetchB)}
    ${quads.map(({ multiply }) => multiply)}`;
}
