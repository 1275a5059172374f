import { autotune } from "@kernelpick/autotune/browser";
import { parseProblem } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { defaultSelector } from "@kernelpick/runtime/defaults";

const ones = (length) => new Float32Array(length).fill(1);

function infer(runtime) {
  const told = async (call, output) => {
    const { problem, kernel, via, [output]: result } = await call;
    return { problem, kernel, via, result: [...result] };
  };
  const [a, b, bias] = [ones(5), ones(40), ones(8)];
  return Promise.all([
    told(runtime.matmul({ m: 1, n: 8, k: 5, a, b, bias }), "c"),
    told(runtime.topk({ n: 6, k: 2, input: Float32Array.of(1, 2, 9, 3, 4, 8) }), "indices"),
    told(runtime.fft({ n: 4, input: ones(8) }), "output"),
    told(runtime.matmul({ m: 1, n: 1, k: 3, a, b }), "c"),
  ]);
}

/** Makes four calls, tunes for the first three as the guide says to, and makes them again. */
globalThis.tuneAndInfer = async () => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const runtime = createRuntime(device);
  const before = await infer(runtime);
  const raced = [];
  const selector = await autotune({
    device,
    shortlist: defaultSelector,
    problems: before.slice(0, 3).map(({ problem }) => ({ problem: parseProblem(problem) })),
    budgetSeconds: 600,
    onTrial({ problem, kernel, stage }) {
      if (stage === "final") raced.push({ problem, kernel: kernel.name });
    },
  });
  runtime.useSelector(selector);
  return { before, after: await infer(runtime), raced };
};
