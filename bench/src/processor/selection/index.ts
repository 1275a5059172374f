import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startRunner } from "@kernelpick/autotune/node";
import { parseSelector, type Selector } from "@kernelpick/selector";
import { folderOf, tuneAfresh } from "../../kernels/tune-afresh.js";
import { casesOf, readSources, type Shapes } from "../../kernels/workload.js";
import { mean, rounded } from "../../statistics.js";
import { defineSuite, isWanted, type Settings, type Suite } from "../../suite.js";
import { llamaAt } from "../../suites/selectors.js";
import { readJson } from "../data.js";
import { machine } from "../machine.js";
import { type Questions, type SelectionTimes, timeExports } from "./exports.js";
import { learnMatrix } from "./matrices.js";

type Baselines = Record<string, { readonly methods: Record<string, { readonly geomean: number }> }>;

const peers = ["boosted_log_regret", "soft_tree_256", "nearest_log2", "pytorch_shipped"];
const unseen = "workloads/deepbench-training.csv";
/** A GPU's selector is timed too, if one of these suites has left it behind, on shapes like the suite's. */
const gpuSuites: Readonly<Record<string, Shapes>> = {
  "cuda-gemm-unseen": { workload: [{ data: unseen }] },
  "cuda-ranges-vendor": { workload: llamaAt("3|13|33|81|193|385|701|1301|2801|3901") },
  "cuda-neighbours": { workload: [{ data: "workloads/cublaslt-llama-bert.log" }], neighbours: 160 },
};
/** Fewer problems than this would all stay in a branch predictor. */
const fewestTimed = 500;

async function tuneOnWasm(budgetSeconds: number): Promise<Selector> {
  const { entries, ranges } = await readSources([
    "gemm:m=1..256,n=1..256,k=1..256,transA=N|T,transB=N|T",
  ]);
  const runner = await startRunner({ backend: "wasm" });
  const tuning = tuneAfresh("selection", {
    problems: entries,
    ranges,
    runners: [runner],
    budgetSeconds,
  });
  return (await tuning.finally(() => runner.close())).selector;
}

/** Selectors of GEMMs, asked about shapes that they were not tuned on. */
async function gemmQuestions(
  budgetSeconds: number,
  settings: Settings,
): Promise<[string, Questions][]> {
  const problems = (await readSources([{ data: unseen }])).entries.map(({ problem }) => problem);
  const questions: [string, Questions][] = [
    ["tuned-gemm", { selector: await tuneOnWasm(budgetSeconds), section: "gemm", problems }],
  ];
  for (const [name, shapes] of Object.entries(gpuSuites)) {
    const left = join(folderOf(name), "selector.json");
    if (!existsSync(left)) continue;
    const selector = parseSelector(readFileSync(left, "utf8"));
    const { timed } = await casesOf(shapes, { ...settings, only: undefined });
    questions.push([name, { selector, section: "gemm", problems: timed }]);
  }
  return questions;
}

/** The learner's scores on public matrices beside the published ones, and the cost of a selection. */
export const selection: Suite = defineSuite({
  name: "selection",
  needs: {
    data: ["selection/baselines.json", "selection/matrices", unseen],
    packages: ["esbuild"],
  },
  async measure(settings) {
    const { smoke, budgetSeconds = smoke ? 4 : 45 } = settings;
    const { matrices: baselines } = readJson<{ matrices: Baselines }>("selection/baselines.json");
    const learnt = Object.entries(baselines)
      .filter(([name]) => isWanted(name, settings))
      .slice(smoke ? -1 : 0)
      .map(([name, { methods }]) => {
        const theirs = peers.flatMap((peer) =>
          methods[peer] ? [[peer, methods[peer].geomean] as const] : [],
        );
        return {
          name,
          peers: Object.fromEntries(theirs),
          ...learnMatrix(name, smoke ? [] : [2, 3]),
        };
      });
    const matrices = learnt.map(({ name, score, peers }) => ({ name, ...score, peers }));

    const asked: [string, Questions][] = learnt
      .filter(({ problems }) => problems.length >= fewestTimed)
      .map(({ name, selector, problems }) => [name, { selector, section: "kernel", problems }]);
    const timed: (SelectionTimes & { name: string })[] = [];
    for (const [name, questions] of [...asked, ...(await gemmQuestions(budgetSeconds, settings))]) {
      timed.push({ name, ...(await timeExports(questions, smoke ? 0.1 : 5)) });
    }

    const { cpu, node } = machine();
    const meanOf = (values: number[]): number => rounded(mean(values), 4);
    return {
      cpu,
      node,
      efficiency: meanOf(matrices.map((row) => row.efficiency)),
      fifthPercentile: meanOf(matrices.map((row) => row.fifthPercentile)),
      peers: Object.fromEntries(
        peers.map((peer) => [peer, meanOf(matrices.flatMap((row) => row.peers[peer] ?? []))]),
      ),
      matrices,
      selection: timed,
    };
  },
  figures: ({ efficiency, fifthPercentile, selection: timed }) => [
    { name: "efficiency", value: efficiency },
    { name: "fifth percentile", value: fifthPercentile },
    { name: "slowest selection in C, ns", value: Math.max(...timed.map(({ cNanos }) => cNanos)) },
  ],
});
