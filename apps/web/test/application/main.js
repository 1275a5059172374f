import { autotune } from "@kernelpick/autotune/browser";
import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { parseProblem } from "@kernelpick/problem-key";
import { createSelector, select } from "@kernelpick/selector";
import { spin } from "./spin.js";

function shortlistOf(family, choices) {
  const kernels = choices.map((choice) => {
    const { name, predicate } = resolveKernel(family, choice);
    return { name, family: family.name, ...choice, predicate };
  });
  const leaves = [kernels.map((_, position) => position)];
  return createSelector({ kernels, library: { kind: "tree", features: [], splits: [], leaves } });
}

const isQuickToCompile = ({ variant }) => !variant.includes("tiled");

/** Tunes for the first problem, and tells what was tried and how each problem is then answered. */
globalThis.tuneFor = async (texts, { abortAfter } = {}) => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { info } = webGpuDevice(device);
  const problems = texts.map(parseProblem);
  const [problem] = problems;
  const [{ name: variant }] = spin.variants;
  const setup =
    problem.op === "gemm"
      ? {
          shortlist: shortlistOf(
            gemmFamily,
            gemmFamily.defaults(problem, info).filter(isQuickToCompile),
          ),
        }
      : {
          shortlist: shortlistOf(
            spin,
            [20000, 0, 1].map((turns) => ({ variant, parameters: { turns } })),
          ),
          families: [spin],
          worker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
        };
  const trials = [];
  const stop = new AbortController();
  const selector = await autotune({
    ...setup,
    device,
    problems: [{ problem }],
    budgetSeconds: 600,
    signal: stop.signal,
    onTrial: (trial) => trials.push(trial) === abortAfter && stop.abort(),
  });
  return { trials, info, answers: problems.map((of) => select(selector, of, { device: info })) };
};
