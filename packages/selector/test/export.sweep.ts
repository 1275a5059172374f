import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { no, yes } from "@kernelpick/decision-tree";
import {
  always,
  equal,
  evaluateExpression,
  inRange,
  multipleOf,
  not,
  oneOf,
  or,
  satisfies,
} from "@kernelpick/predicates";
import { fft, gemm, topk, withFields } from "@kernelpick/problem-key";
import {
  createSelector,
  exportSelector,
  type Library,
  learnSelector,
  nearestMatcher,
  select,
} from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import { lacksCompiler, runExport } from "./export-harness.js";
import { isAbove, rows, selectorOf, single } from "./hand-built.js";
import { card, randomProblem, seeded, simulatedTable } from "./simulated.js";

function expectAgreement(selector, language, job) {
  const accept = job.usable && ((kernel) => job.usable[selector.kernels.indexOf(kernel)]);
  const expected = job.problems.map((problem) =>
    selector.kernels.indexOf(select(selector, problem, { device: job.device, accept }).kernel),
  );
  const result = runExport(selector, language, job);
  expect(result.positions).toHaveLength(expected.length);
  expect(job.problems.filter((_, at) => result.positions[at] !== expected[at]).slice(0, 3)).toEqual(
    [],
  );
  return { ...result, distinct: new Set(expected).size };
}

const table = simulatedTable({ rowCount: 60 });
const lengths = {
  device: card,
  op: "fft",
  sizes: ["n"],
  exactOnly: true,
  kernels: [{ name: "plan", predicate: always }],
  lastResorts: [],
  rows: [{ problem: fft({ n: 64 }), weight: 1, micros: { plan: 1 }, winner: "plan" }],
};
const tops = {
  ...lengths,
  op: "topk",
  exactOnly: false,
  rows: [{ problem: topk({ n: 64, k: 2 }), weight: 1, micros: { plan: 1 } }],
};
const { selector: learnt } = learnSelector([table, lengths, tops]);

/** Pairs of problems that differ by 1 in a size, and lie on either side of each threshold. */
function straddling(random) {
  const tree = learnt.library.entries[0].library.rows[1].library;
  return tree.splits.flatMap(({ feature, threshold }) =>
    ["m", "n", "k"].flatMap((size) => {
      const base = randomProblem(random);
      const at = (value) => withFields(base, { [size]: value });
      const side = (value) =>
        Math.fround(evaluateExpression(tree.features[feature], at(value))) <=
        Math.fround(threshold);
      let [low, high] = [1, 2 ** 24];
      if (side(low) === side(high)) return [];
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        [low, high] = side(middle) === side(low) ? [middle, high] : [low, middle];
      }
      return [at(low), at(high)];
    }),
  );
}

const random = seeded(5);
const edges = [
  ...straddling(random),
  ...table.rows.map(({ problem }) => problem),
  gemm({ m: 0, n: 0, k: 0 }),
  gemm({ m: 8, n: 8, k: 8, type: "f64" }),
];
const problems = [
  ...edges,
  ...Array.from({ length: 10_000 }, (_, at) => randomProblem(random, at % 9 ? 4096 : 2 ** 24)),
];

const grid = (columns, match, libraries = [..."ABCDE"].map(single)): Library => ({
  kind: "table",
  features: columns,
  match,
  rows: Array.from({ length: 15 }, (_, at) => ({
    key: columns.map((_, column) => 1 + ((at * (3 + 4 * column)) % 11)),
    library: libraries[at % libraries.length],
    speed: at % 4,
  })),
});

const conditions = [
  "m // 3 == n % -4 + 3",
  "(m - 9) % 4 == 1 and not flag",
  "m % n == 1",
  "n == 0 or m / n > 2.5",
  "(m & (m - 1)) == 0 and (m | 1) ^ 2 > 4",
  "1 << m > n ** 2 >> 1",
  "log2(m) > sqrt(n - 2)",
  "abs(-m + n) == min(m, n, 3) + flag",
  "(m if flag else -n) % 3 == 1",
  "(m and n) + (m or 5) == ceil(x) + floor(x) + 9",
  "max(m, 12 / n, flag) < 6",
  "kind in ['wide', 'tall'] and kind != class",
];

const chain = Array.from({ length: 150 }, (_, at) => ({
  feature: at % 2,
  threshold: 11.5 - at / 20,
  atMost: at < 149 ? at + 1 : yes,
  above: at % 3 || at > 140 ? no : at + 2,
}));

const handBuilt: Library[] = [
  ...conditions.map((condition) =>
    rows([satisfies(condition), single("A")], [not(satisfies(condition)), single("B")]),
  ),
  ...["exact", "euclidean", "manhattan", "ratio"].map((match) => grid(["m", "n"], match)),
  grid(["m"], "exact", [
    rows([equal("flag", true), single("A")]),
    { kind: "planner" },
    single("D"),
  ]),
  {
    kind: "forest",
    features: ["m", "n"],
    trees: [{ splits: chain, library: single("C") }],
    fallback: single("B"),
  },
  {
    kind: "forest",
    features: ["x", "16777210 + m"],
    trees: [
      { splits: isAbove(0, 0.7), library: single("E") },
      { splits: isAbove(1, 16777217), library: single("A") },
    ],
  },
  rows([
    or(oneOf("class", ["flat"]), inRange("x", { min: 0.3, max: 0.7 })),
    { kind: "fallback", kernels: [2, 4, 0] },
  ]),
];

describe.each(["ts", "c", "python"] as const)("the export to %s", (language) => {
  const testIfPossible = test.skipIf(lacksCompiler[language]);

  testIfPossible("agrees with select on 10,000 problems, and at every threshold", () => {
    expect(edges.length).toBeGreaterThan(table.rows.length + 20);
    const { distinct } = expectAgreement(learnt, language, { section: "gemm", problems });
    expect(distinct).toBeGreaterThan(10);
  });

  // A C struct cannot lack a member.
  test.skipIf(lacksCompiler[language] || language === "c")(
    "gives an optional field its default where a problem lacks it",
    () => {
      const library = rows([equal("scales", "none"), single("A")], [always, single("B")]);
      const selector = selectorOf({
        kind: "map",
        feature: "op",
        entries: [{ value: "gemm", library }],
      });
      const scaled = gemm({ m: 8, n: 8, k: 8, type: "f8", typeC: "bf16", scales: "row" });
      const { scales: _, ...released } = scaled;
      const job = { section: "gemm", problems: [released, scaled] };
      expect(runExport(selector, language, job).positions).toEqual([0, 1]);
    },
  );

  testIfPossible("agrees on a device that lacks a feature, with some kernels ruled out", () => {
    const device = { ...card, name: "Card 2", features: [] };
    const usable = learnt.kernels.map((_, at) => at % 3 > 0);
    expectAgreement(learnt, language, {
      section: "gemm",
      problems: problems.slice(0, 1000),
      device,
      usable,
    });
  });

  testIfPossible("agrees on every kind of library and expression", () => {
    const entries = handBuilt.map((library, value) => ({ value, library }));
    const selector = selectorOf(
      { kind: "map", feature: "part", entries },
      { C: multipleOf("n", 2), E: satisfies("x < 0.95") },
    );
    const draw = (count) => Math.floor(random() * count);
    const word = () => ["wide", "tall", "flat"][draw(3)];
    const own = Array.from({ length: 6000 }, (_, at) => ({
      op: "own",
      part: at % handBuilt.length,
      m: draw(13),
      n: draw(13),
      x: draw(11) / 10 + draw(2) * 1e-9,
      flag: draw(2) === 1,
      kind: word(),
      class: word(),
    }));
    expect(expectAgreement(selector, language, { section: "kernel", problems: own }).distinct).toBe(
      6,
    );
  });

  testIfPossible("agrees where whole sizes are compared, divided and hashed without reals", () => {
    const sizes = [0, 1, 2, 47, 48, 49, 96, 97, 2 ** 24, 2 ** 24 + 1, 2 ** 24 + 2, 2 ** 32 + 48];
    const splitAt = (feature, threshold): Library => ({
      kind: "tree",
      features: [feature],
      splits: isAbove(0, threshold),
      leaves: [[0], [1]],
    });
    const exactly = (feature, keyOf): Library => ({
      kind: "table",
      features: ["batch", feature],
      match: "exact",
      rows: sizes.map((size, at) => ({
        key: [1 + (at % 2), keyOf(size)],
        library: single("CD"[at % 2]),
      })),
    });
    const parts = [
      ...[-0.5, 1.4, 47.999999999, 2 ** 24 - 1, 2 ** 24].map((bound) => splitAt("m", bound)),
      ...[0, 1, 2, 2 ** 24].map((bound) => splitAt("ceil(m / 48)", bound)),
      exactly("m", (size) => size),
      exactly("48 - m", (size) => 48 - size),
    ];
    const library = {
      kind: "map",
      feature: "n",
      entries: parts.map((library, value) => ({ value, library })),
    };
    const selector = selectorOf({
      kind: "map",
      feature: "op",
      entries: [{ value: "gemm", library }],
    });
    const problems = parts.flatMap((_, n) =>
      sizes.flatMap((m) => [1, 2].map((batch) => gemm({ m, n, k: 1, batch }))),
    );
    expect(expectAgreement(selector, language, { section: "gemm", problems }).distinct).toBe(5);
  });

  testIfPossible("agrees on a large tree that compares counts of waves", () => {
    const wavesOf = (extent: number) => {
      const tiles = `ceil(m / ${extent}) * ceil(n / 48) * batch`;
      const full = `(ceil(${tiles} / 66) - 1)`;
      return `${full} + 1 / floor(66 / (${tiles} - ${full} * 66))`;
    };
    const features = [64, 128, 192].map((own) => `(${wavesOf(own)}) / max(${wavesOf(256)}, 0.001)`);
    // A full tree of seven levels, and a last split that nothing reaches.
    const splits = Array.from({ length: 128 }, (_, at) => ({
      feature: at % 3,
      threshold: [4, 2, 4 / 3][at % 3] * (1 - (at % 7) / 30),
      ...(at < 63
        ? { atMost: 2 * at + 1, above: 2 * at + 2 }
        : { atMost: -1 - (at % 4), above: -1 - ((at + 1) % 4) }),
    }));
    const library = { kind: "tree", features, splits, leaves: [[0], [1], [2], [3]] };
    const selector = selectorOf({
      kind: "map",
      feature: "op",
      entries: [{ value: "gemm", library }],
    });
    const problems = Array.from({ length: 2000 }, (_, at) =>
      gemm({ m: (at * 37) % 5000, n: (at * 11) % 700, k: 1, batch: 1 + (at % 3) }),
    );
    expect(expectAgreement(selector, language, { section: "gemm", problems }).distinct).toBe(4);
  });

  testIfPossible("keeps names as text", () => {
    const names = [
      '"; exit(1); "',
      "*/ x /*",
      "a\\",
      "line\nbreak\r\u2028",
      "??/",
      `\`\${x}\` %s {0}`,
      '"""',
      "naïve 核 😀",
      "</script>",
      "__proto__",
      "\\x41\\u0041",
    ];
    const kernels = names.map((name) => ({
      name,
      parameters: Object.fromEntries([
        [name, name],
        ["size", 1e21],
      ]),
      predicate: always,
    }));
    const library = (at): Library => ({
      kind: "tree",
      features: ["m"],
      splits: isAbove(0, 1),
      leaves: [[at], [at]],
    });
    const inner: Library = {
      kind: "rows",
      rows: names.map((name, at) => ({
        label: name,
        predicate: or(equal("m", at), equal("word", name), equal("device.name", name)),
        library: library(at),
      })),
    };
    const selector = createSelector({
      kernels,
      library: { kind: "map", feature: "op", entries: [{ value: '"*/\n', library: inner }] },
    });
    const own = names.map((_, m) => ({ op: '"*/\n', m, word: "other" }));
    const result = expectAgreement(selector, language, { section: "x", problems: own });
    expect(result.kernels).toEqual(
      kernels.map(({ name, parameters }) => [name, Object.entries(parameters)]),
    );
  });

  testIfPossible(
    "fills in a problem's defaults, so that tuned problems hit the exact table",
    () => {
      const tuned = [
        gemm({ m: 3, n: 5, k: 7, batch: 2, type: "f16", transA: "T" }),
        gemm({ m: 3, n: 5, k: 7, transB: "T" }),
      ];
      const exact = {
        ...lengths,
        op: "gemm",
        rows: tuned.map((problem) => ({ ...lengths.rows[0], problem })),
      };
      const { folder, run } = runExport(learnSelector([exact, lengths]).selector, language, {
        section: "gemm",
        problems: tuned,
      });
      const usage = {
        ts: () =>
          run(
            process.execPath,
            "--input-type=module",
            "-e",
            `import * as s from "./selector.mjs";
        console.log(s.selectGemm(s.gemmProblem({ m: 3, n: 5, k: 7, batch: 2, type: "f16", transA: "T" })).name,
          s.selectGemm(s.gemmProblem({ m: 3, n: 5, k: 7, transB: "T" })).name, s.selectFft(s.fftProblem({ n: 64 })).name)`,
          ),
        python: () =>
          run(
            "python3",
            "-c",
            `from selector import *
print(select_gemm(gemm_problem(3, 5, 7, batch=2, type="f16", transA="T")).name,
  select_gemm(gemm_problem(3, 5, 7, transB="T")).name, select_fft(fft_problem(64)).name)`,
          ),
        c: () => {
          writeFileSync(
            join(folder, "use.c"),
            `#include <stdio.h>
          #include "selector.h"
          int main(void) {
            kernelpick_gemm_problem a = kernelpick_gemm(3, 5, 7, 2, KERNELPICK_F16, KERNELPICK_T, KERNELPICK_N);
            kernelpick_gemm_problem b = kernelpick_gemm(3, 5, 7, 1, KERNELPICK_F32, KERNELPICK_N, KERNELPICK_T);
            kernelpick_fft_problem c = kernelpick_fft(64, 1, KERNELPICK_C2C);
            printf("%s %s %s", kernelpick_select_gemm(&a, 0, 0)->name, kernelpick_select_gemm(&b, 0, 0)->name, kernelpick_select_fft(&c, 0, 0)->name);
          }`,
          );
          return run("cc", "use.c") + run("./a.out");
        },
      };
      expect(usage[language]().trim()).toBe("plan plan plan");
    },
  );
});

test.each([
  [
    grid(
      ["m"],
      nearestMatcher("mine", () => 0),
    ),
    /matcher mine cannot be exported/,
  ],
  [rows([satisfies("kind < 'b'"), single("A")]), /arithmetic on the text/],
])("what a language cannot say is refused by name", (library, message) => {
  expect(() => exportSelector(selectorOf(library), "c")).toThrow(message);
});
