import { parseProblem } from "@kernelpick/problem-key";
import { renderReport, resultsOf } from "@kernelpick/report";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { problemOf, runOf, selectorOf, textOf, trialOf } from "./runs.js";

const [small, large] = ["gemm:m=64,n=8,k=32", "gemm:m=512,n=256,k=32"];
const problems = [
  problemOf(small, { count: 10, defaultMicros: 30, micros: 10, peerMicros: 20 }),
  problemOf(large, { defaultMicros: 100, micros: 150, kernel: "gemm.tiled:tileM=128" }),
];
const trials = [trialOf(small, 32, 30), trialOf(small, 64, 10), trialOf(large, 128, 150)];

test("totals weigh by calls, count losses, and leave out what has no time", () => {
  const predicted = problemOf("gemm:m=1,n=1,k=1", {
    status: "predicted",
    micros: null,
    defaultMicros: null,
  });
  const entries = [
    { problem: parseProblem(small), count: 9, case: "decode" },
    { problem: parseProblem(small), count: 1, case: "prefill" },
    { problem: parseProblem(large), count: 1, case: "prefill" },
  ];
  const { totals, cases } = resultsOf(runOf([...problems, predicted]), { entries, skipped: [] });
  expect(totals).toEqual({ measured: 2, defaultMicros: 400, micros: 250, gain: 1.6, peerGain: 2 });
  expect(cases.map(({ name, gain }) => [name, gain])).toEqual([
    ["decode", 3],
    ["prefill", 130 / 160],
  ]);
});

test("the headlines say what they cover, how they were got, and what is left", async () => {
  const untimed = { status: "predicted", micros: null, defaultMicros: null } as const;
  const slow = problemOf(large, { ...untimed, flops: 5e8, neededSeconds: 70 });
  const unsupported = parseProblem("gemm:m=1000,n=1000,k=500,typeA=q4");
  const results = resultsOf(runOf([problems[0], slow], { partial: true, heldOutShapes: 0 }), {
    entries: [{ problem: unsupported, count: 2 }],
    skipped: [{ source: "conv", reason: "not covered", flops: 2.45e9 }],
  });
  expect(results.measuredShare).toBeCloseTo(0.01, 6);
  const text = textOf(await renderReport(results, { trials, selector: null }));
  expect(text).toContain("on 1.0% of the flops");
  expect(text).toContain("cross-validated, not measured");
  expect(text).toContain(`${large} was not measured, and tuning it needs a budget of about 70 s`);
});

test("the page has every chart and the closing table, and loads nothing", async () => {
  const warn = vi.spyOn(console, "warn");
  const failures = [
    { cause: "wrong-result", count: 7, kernel: "bad", problem: small, reason: "element 3 differs" },
  ];
  const unsupported = [{ key: "gemm:m=1,n=1,k=1,type=c64", reason: "no complex kernels" }];
  const skipped = [{ source: "net.onnx: conv1", reason: "Conv is not covered", flops: 55e6 }];
  const results = resultsOf(runOf(problems, { failures, unsupported }), { entries: [], skipped });
  const html = await renderReport(results, { trials, selector: selectorOf(["a", "b", "c"]) });

  expect(
    [...html.matchAll(/<h3>([^<]*)<\/h3><p>[^<]*<\/p><\/figcaption>\s*<svg/g)].map(
      ([, title]) => title,
    ),
  ).toEqual([
    "The whole workload",
    "Where the time goes",
    "Each problem",
    "Roofline",
    "Which gemm kernel wins",
    "Search progress",
    "How many kernels it takes",
    "By cause",
  ]);
  for (const text of [
    "1.60× from 400 µs to 250 µs",
    `${small} 10 30.0 10.0 3.00× 50% 20.0 2.00× tiled tileM=64`,
    `${large} 1 100.0 150.0 0.67× 3% – – tiled tileM=128`,
    "m ≤ 100 → a 1 shape m > 100 not (m % 8 == 0) → b if it applies; no shape came here m % 8 == 0 → c 1 shape last resorts: 2 general kernels",
    "among 2 kernels reaches 99.5%",
    "f32: 1 TFLOP/s",
    "wrong-result 7 trials",
    "Conv is not covered net.onnx: conv1 ; 50.0% of the known arithmetic",
    "no complex kernels",
  ]) {
    expect(textOf(html)).toContain(text);
  }
  expect(html).not.toMatch(/\b(src|href)=|url\(|@import/);
  expect(warn).not.toHaveBeenCalled();
});

test("another type's roof comes from the floors of the problems that it binds", async () => {
  const half = problemOf("gemm:m=512,n=512,k=512,type=f16", { flops: 16e7, floorMicros: 10 });
  const text = textOf(await renderReport(resultsOf(runOf([...problems, half]))));
  expect(text).toContain("f16: 16 TFLOP/s");
});

test("a kernel that shares its spot on the map with another is drawn larger, and beneath", async () => {
  const twin = problemOf(`${small},transA=T`, { kernel: "other" });
  const html = await renderReport(resultsOf(runOf([...problems, twin])));
  const map = html.slice(html.indexOf("Which gemm kernel wins")).split("</svg>")[0];
  const dots = [...map.matchAll(/<path aria-label="(gemm:[^:]*)[^>]* d="M([\d.]+)/g)];
  expect(dots.map(([, key]) => key)).toEqual([small, twin.key, large]);
  const [under, over, alone] = dots.map(([, , radius]) => Number(radius));
  expect(under).toBeGreaterThan(over);
  expect(over).toBe(alone);
});

test("names from users' files stay text", async () => {
  const page = (name: string) => {
    const own = problems.map((problem) => ({ ...problem, kernel: name }));
    const failures = [{ cause: name, count: 1, kernel: name, problem: name, reason: name }];
    const device = { backend: name, name, driver: name, compiler: name };
    const entries = [name, "other"].map((of) => ({
      problem: parseProblem(small),
      count: 1,
      case: of,
    }));
    const run = runOf(own, { device, failures, unsupported: [{ key: name, reason: name }] });
    const results = resultsOf(run, { entries, skipped: [{ source: name, reason: name }] });
    return renderReport(results, { selector: selectorOf([name, "b", "c"], name) });
  };
  const markupOf = (html: string) =>
    html.match(/<[^>]*>/g)?.map((tag) => tag.replace(/="[^"]*"/g, ""));
  const hostile = `</title></text><img src=x>" onload="x' \${x} $& &lt;`;
  const [attacked, plain] = [await page(hostile), await page("name")];
  expect(markupOf(attacked)).toEqual(markupOf(plain));
  expect(textOf(attacked)).toContain(hostile);
});

test("5,000 problems are all listed, while the charts stay small", async () => {
  const many = Array.from({ length: 5000 }, (_, index) => {
    const [m, n] = [1 + ((index * 7919) % 9973), 1 + index];
    const times = { micros: n, defaultMicros: n * (1 + m / 5000) };
    return problemOf(`gemm:m=${m},n=${n},k=64`, {
      ...times,
      flops: 128 * m * n,
      bytes: 256 * (m + n),
    });
  });
  const tried = many.flatMap(({ key }, index) => [
    trialOf(key, 32, 100),
    trialOf(key, 64, 50 + (index % 97)),
  ]);
  const html = await renderReport(resultsOf(runOf(many)), { trials: tried });
  expect(html.match(/<tr><td>gemm/g)).toHaveLength(5000);
  expect(html.match(/<path/g)?.length).toBeLessThan(2500);
  expect(html.length).toBeLessThan(1.5e6);
});

test("zero sizes, missing times and empty runs draw no nonsense", async () => {
  const amount = fc.constantFrom(0, 0.25, 7, 3e9);
  const time = fc.option(amount);
  const problem = fc.record({
    key: fc.constantFrom(
      small,
      large,
      "gemm:m=0,n=1,k=1",
      "fft:n=8",
      "mine:width=3",
      "mine:width=4",
    ),
    status: fc.constantFrom("tuned", "partial", "predicted", "failed"),
    kernel: fc.option(fc.constant("k")),
    ...{ count: amount, flops: amount, bytes: amount },
    ...{ micros: time, defaultMicros: time, peerMicros: time, floorMicros: time },
  });
  const warn = vi.spyOn(console, "warn");
  const property = fc.asyncProperty(
    fc.array(problem, { maxLength: 5 }),
    fc.boolean(),
    async (some, bare) => {
      const run = runOf(
        some,
        bare ? { ceilings: null, portfolio: [], heldOutEfficiency: null } : {},
      );
      const html = await renderReport(resultsOf(run));
      expect(
        html.split("<script>")[0].match(/.{0,80}(NaN|Infinity|∞|undefined|null)/)?.[0],
      ).toBeUndefined();
    },
  );
  await fc.assert(property, { numRuns: 25 });
  expect(warn).not.toHaveBeenCalled();
});
