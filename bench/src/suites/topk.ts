import type { Backend } from "@kernelpick/gpu-backend";
import { kernelSuite } from "../kernels/kernel-suite.js";
import type { Peer } from "../kernels/peer.js";
import { slowdownsByInput } from "../kernels/topk-inputs.js";
import { pytorch } from "../peers/pytorch.js";
import { tfjsTopk } from "../peers/tfjs-topk.js";
import type { Suite } from "../suite.js";

type Shape = readonly [rows: number, n: number, k: number];

/** Sampling a token, sampling for a batch, retrieval and routing among experts. */
const shapes: readonly Shape[] = [
  [1, 50257, 50],
  [64, 128256, 50],
  [1024, 4096, 8],
  [16, 1048576, 1024],
  [16384, 256, 8],
  [4096, 32768, 64],
];

/** Shorter lines, and a k that is large for its line. */
const otherShapes: readonly Shape[] = [
  [8192, 64, 4],
  [4096, 1024, 100],
  [256, 32768, 2048],
  [4, 262144, 20000],
];

function topkSuite(
  backend: Backend,
  against: Peer[],
  mostValues = Number.POSITIVE_INFINITY,
): Suite {
  const textOf = ([rows, n, k]: Shape): string =>
    `topk:rows=${Math.min(rows, Math.floor(mostValues / n))},n=${n},k=${k}`;
  return kernelSuite({
    name: `${backend}-topk`,
    backend,
    workload: shapes.map(textOf),
    others: otherShapes.map(textOf),
    budgetSeconds: 40,
    against,
    extendRow: async (entry) => ({ slowdowns: await slowdownsByInput(entry) }),
  });
}

export const topkSuites: readonly Suite[] = [
  topkSuite("cuda", [pytorch]),
  topkSuite("webgpu", [tfjsTopk]),
  // One thread takes the rows one after another, so more of them would tell nothing new.
  topkSuite("wasm", [], 2 ** 21),
];
