// Written by scripts/learn-defaults.mjs.
import type { PlainLayout, Portfolio } from "../portfolio.js";

export const portfolios: readonly Portfolio[] = [
  {
    label: "tree for f32, learnt on H100",
    predicate: {
      kind: "and",
      operands: [
        { kind: "equal", property: "device.backend", value: "webgpu" },
        { kind: "equal", property: "device.vendor", value: "nvidia" },
        { kind: "equal", property: "device.software", value: false },
        { kind: "oneOf", property: "type", values: ["f32"] },
      ],
    },
    columns: {
      "wgsl-knockout": ["shortcut"],
      "wgsl-sieve": ["threads", "items", "capacity", "fill"],
      "wgsl-radix": ["fill"],
    },
    configurations: [
      ["wgsl-knockout", false],
      ["wgsl-knockout", true],
      ["wgsl-sieve", 32, 32, 256, 0],
      ["wgsl-sieve", 128, 32, 512, 0],
      ["wgsl-radix", 2],
      ["wgsl-sieve", 64, 32, 512, 0],
      ["wgsl-sieve", 64, 32, 256, 0],
      ["wgsl-sieve", 128, 8, 256, 0],
      ["wgsl-sieve", 256, 8, 2048, 0],
      ["wgsl-sieve", 128, 16, 512, 0],
      ["wgsl-sieve", 256, 8, 2048, 1],
      ["wgsl-sieve", 256, 16, 2048, 1],
      ["wgsl-sieve", 256, 16, 512, 0],
      ["wgsl-sieve", 128, 32, 256, 2],
      ["wgsl-sieve", 128, 32, 512, 8],
      ["wgsl-sieve", 512, 8, 2048, 0],
      ["wgsl-sieve", 256, 32, 2048, 0],
      ["wgsl-sieve", 256, 32, 512, 0],
      ["wgsl-sieve", 256, 32, 1024, 0],
      ["wgsl-sieve", 512, 16, 2048, 0],
      ["wgsl-sieve", 1024, 8, 4096, 1],
      ["wgsl-sieve", 512, 32, 1024, 0],
      ["wgsl-sieve", 512, 32, 2048, 0],
      ["wgsl-sieve", 512, 32, 2048, 1],
      ["wgsl-sieve", 1024, 16, 4096, 0],
      ["wgsl-sieve", 1024, 16, 4096, 1],
      ["wgsl-sieve", 512, 32, 4096, 1],
      ["wgsl-sieve", 256, 32, 2048, 1],
    ],
    features: [
      "n",
      "k",
      "max(rows, n)",
      "rows / max(k, 1)",
      "min(rows, k)",
      "max(rows, k)",
      "rows * inner",
      "n * k",
      "n / max(k, 1)",
      "n * inner",
      "n / max(inner, 1)",
      "k / max(inner, 1)",
      "rows * n * inner",
    ],
    root: [
      6,
      257,
      [
        0,
        8270,
        [
          0,
          4100,
          [
            2,
            2200,
            [
              9,
              1050,
              [
                7,
                1870,
                [0, 1, 2, 3],
                [
                  0,
                  530,
                  [8, 4.66, [4, 0, 3, 2], [1, 16, [1, 3, 2, 5], [3, 2, 5, 6]]],
                  [7, 3, 5, 1],
                ],
              ],
              [8, 9, 10, 3],
            ],
            [5, 96, [3, 11, 12, 13], [1, 256, [12, 3, 14, 0], [15, 3, 11, 0]]],
          ],
          [5, 487, [16, 17, 18, 19], [20, 19, 18, 17]],
        ],
        [
          10,
          33030,
          [
            0,
            16638,
            [1, 513, [21, 22, 23, 16], [24, 22, 25, 23]],
            [
              5,
              18,
              [13, 11, 14, 10],
              [11, 133, [22, 21, 16, 18], [5, 418, [21, 22, 18, 16], [24, 22, 26, 23]]],
            ],
          ],
          [
            5,
            80,
            [
              12,
              1000000,
              [12, 500000, [11, 13, 27, 14], [3, 0.25, [27, 11, 23, 13], [13, 14, 27, 11]]],
              [14, 13, 23, 27],
            ],
            [
              6,
              64,
              [
                1,
                960,
                [7, 15636000, [27, 23, 11, 26], [5, 128, [23, 27, 11, 0], [26, 23, 25, 20]]],
                [25, 21, 16, 18],
              ],
              [6, 128, [22, 21, 14, 17], [16, 18, 17, 22]],
            ],
          ],
        ],
      ],
      [
        0,
        960,
        [7, 1870, [0, 1, 2, 4], [1, 2, 7, 4]],
        [
          6,
          900,
          [
            2,
            2200,
            [9, 5, 6, 7],
            [3, 2.8, [1, 513, [18, 3, 16, 21], [24, 22, 19, 16]], [3, 9, 12, 17]],
          ],
          [
            9,
            6160,
            [3, 287.5, [4, 128, [6, 5, 2, 9], [3, 9, 5, 6]], [2, 6, 5, 9]],
            [1, 256, [3, 5, 6, 9], [1, 960, [22, 16, 18, 21], [24, 5, 4, 3]]],
          ],
        ],
      ],
    ],
  },
];

export const plainLayouts: readonly PlainLayout[] = [
  {
    "wgsl-knockout": { type: "f32", vectors: true, lanes: 32, items: 8 },
    "wgsl-sieve": { type: "f32", vectors: true, overlap: false },
    "wgsl-radix": { type: "f32", vectors: true },
  },
];
