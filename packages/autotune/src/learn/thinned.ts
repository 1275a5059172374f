import type { TimingRow, TimingTable } from "@kernelpick/selector";
import { learning } from "../policy.js";
import { leastBy } from "./least-by.js";

/** Little more of a table than its winners and failures, for learning a tree that will be replaced. */
export function thinned(table: TimingTable): TimingTable {
  const { sampledRows, kernelsPerRow, expected } = learning.thinned;
  const isVital = ({ winner, micros }: TimingRow): boolean =>
    winner !== undefined || Object.values(micros).includes(Infinity);
  const sampled = new Set(table.rows.filter((row) => !isVital(row)).slice(0, sampledRows));
  const rows = table.rows
    .filter((row) => isVital(row) || sampled.has(row))
    .map((row) => {
      const times = Object.entries(row.micros);
      const fastest = leastBy(times, kernelsPerRow, ([, micros]) => micros);
      const vital = times.filter(([name, micros]) => name === row.winner || micros === Infinity);
      return { ...row, micros: Object.fromEntries([...fastest, ...vital]) };
    });
  const names = new Set([...table.lastResorts, ...rows.flatMap((row) => Object.keys(row.micros))]);
  return {
    ...table,
    rows,
    kernels: table.kernels.filter(({ name }) => names.has(name)),
    expected: table.expected?.slice(-expected),
  };
}
