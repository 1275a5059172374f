import { builtInSchemas } from "@kernelpick/problem-key";
import { type KernelRow, kernelSuite } from "../kernels/kernel-suite.js";
import { pytorch } from "../peers/pytorch.js";
import type { Suite } from "../suite.js";

type Shape = readonly [rows: number, n: number];

const shapes: readonly Shape[] = [
  [1, 4096],
  [64, 4096],
  [8192, 4096],
  [16384, 768],
  [1, 128256],
  [64, 128256],
  [65536, 128],
];

function isLarge({ key }: KernelRow): boolean {
  const { rows, n } = builtInSchemas.parse(key);
  return Number(rows) * Number(n) > 10e6;
}

export const rowSuites: readonly Suite[] = [
  kernelSuite({
    name: "cuda-rows",
    backend: "cuda",
    workload: shapes.flatMap(([rows, n]) => [
      `softmax:rows=${rows},n=${n},type=bf16`,
      `norm:rows=${rows},n=${n},kind=rms,type=bf16,scale=true`,
      `norm:rows=${rows},n=${n},kind=layer,type=bf16,scale=true,bias=true`,
    ]),
    budgetSeconds: 30,
    against: [pytorch],
    withCopy: true,
    timing: { between: true },
    targets: [
      { atLeast: 2.5 },
      { atLeast: 1.1, worst: 1 },
      {
        name: "worst of a copy, over 10 million elements",
        atLeast: 0.85,
        worst: 1,
        where: isLarge,
        against: ({ copyMicros }) => copyMicros,
      },
    ],
  }),
];
