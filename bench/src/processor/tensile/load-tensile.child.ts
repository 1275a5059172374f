import { parseProblem } from "@kernelpick/problem-key";
import { openTensile } from "@kernelpick/selector/tensile";
import { times } from "../../statistics.js";
import { cpuMicrosOf, stopwatch } from "../../timing.js";
import { peakMemoryBytes } from "../machine.js";

export type Loading = Record<
  "loadCpuMillis" | "loadWallMillis" | "peakMebibytes" | "selectMicros",
  number
>;

export default function loadAndSelect(path: string): Loading {
  const elapsed = stopwatch();
  const library = openTensile(path);
  const { cpuMicros, wallMicros } = elapsed();
  const peakMebibytes = peakMemoryBytes() / 2 ** 20;
  const problems = times(500, (at) => {
    const [m, n, k] = [37, 53, 71].map((step) => 8 * (1 + ((at * step) % 512)));
    return parseProblem(`gemm:m=${m},n=${n},k=${k},${library.serves ?? "type=f32"}`);
  });
  const selectMicros =
    cpuMicrosOf(() => problems.map((problem) => library.select(problem))) / problems.length;
  return {
    loadCpuMillis: cpuMicros / 1e3,
    loadWallMillis: wallMicros / 1e3,
    peakMebibytes,
    selectMicros,
  };
}
