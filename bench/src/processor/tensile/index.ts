import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { inChild } from "../../in-child.js";
import { dataPath, withScratchFolder } from "../../paths.js";
import { mediansOf, times } from "../../statistics.js";
import { defineSuite, isWanted, type Suite } from "../../suite.js";
import { readText } from "../data.js";
import { machine } from "../machine.js";
import type { Loading, default as loadAndSelect } from "./load-tensile.child.js";
import type parseOnly from "./parse-tensile.child.js";

type Costs = Loading & ReturnType<typeof parseOnly>;
type Row = Costs & { readonly file: string; readonly bytes: number };

async function measureFile(file: string, path: string, repeats: number): Promise<Row> {
  const runs: Costs[] = [];
  while (runs.length < repeats) {
    runs.push({
      ...(await inChild<typeof loadAndSelect>("load-tensile", [path], { ownPeakMemory: true })),
      ...(await inChild<typeof parseOnly>("parse-tensile", [path])),
    });
  }
  return { file, bytes: statSync(path).size, ...mediansOf(runs) };
}

/** A published file, with its solutions and rows repeated at other sizes. */
function enlarged(bytes: number): string {
  const logic = load(
    readText("tensile/rocblas/euclidean/vega10_Cijk_Alik_Bjlk_SB.yaml"),
  ) as unknown[];
  const solutions = logic[5] as unknown[];
  const table = logic[7] as [[number, ...number[]], [number, number]][];
  const copies = Math.ceil(bytes / dump(logic).length);
  logic[5] = times(copies, () => solutions).flat();
  logic[7] = times(copies, (copy) =>
    table.map(([[m, ...sizes], [position, speed]]) => [
      [m + copy, ...sizes],
      [position + copy * solutions.length, speed],
    ]),
  ).flat();
  return dump(logic, { noRefs: true });
}

/** Loads each published Tensile file and a 32 MB one in fresh processes, beside the parser alone. */
export const tensile: Suite = defineSuite({
  name: "tensile",
  needs: { data: ["tensile"] },
  async measure(settings) {
    const { smoke } = settings;
    const files = readdirSync(dataPath("tensile"), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.(yaml|dat)$/.test(file) && isWanted(file, settings))
      .sort();
    const rows: Row[] = [];
    for (const file of smoke ? files.slice(0, 1) : files) {
      rows.push(await measureFile(file, dataPath("tensile", file), smoke ? 1 : 3));
    }
    await withScratchFolder(async (folder) => {
      const path = join(folder, "large.yaml");
      writeFileSync(path, enlarged(smoke ? 1 : 32e6));
      rows.push(await measureFile("vega10, enlarged", path, 1));
    });
    const { cpu: processor, node } = machine();
    return { processor, node, rows };
  },
  figures: ({ rows }) => [
    { name: "slowest load, CPU ms", value: Math.max(...rows.map((row) => row.loadCpuMillis)) },
    { name: "slowest selection, µs", value: Math.max(...rows.map((row) => row.selectMicros)) },
  ],
});
