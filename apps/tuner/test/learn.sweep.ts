import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sourceHashOf } from "@kernelpick/autotune";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { parseProblem } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { dataPath, lacksData } from "../../../test/data.js";

const matrix = [
  "rows,dtype,t:thin,t:wide",
  ...Array.from({ length: 40 }, (_, at) => `${8 * (at + 1)},half,${at + 1},20.5`),
].join("\n");

function saved(contents: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "matrix.csv"), contents);
  return [join(folder, "matrix.csv"), join(folder, "selector.json")];
}

test.each([
  ["plain", matrix],
  [
    "saved by a spreadsheet",
    `\ufeffTimings, in ms\r\n${matrix.replaceAll(",", ";").replaceAll("\n", "\r\n")}\r\n;;;\r\n`,
  ],
])("a matrix, %s, gives a selector that answers for its columns", async (_, contents) => {
  const [input, out] = saved(contents);
  expect(
    await kernelpickJson("learn", "--matrix", input, "--out", out, "--max-leaves", "2"),
  ).toMatchObject({ leaves: 2, kernels: 2 });
  const { selections } = await kernelpickJson(
    "select",
    out,
    "rows=999,dtype=half",
    "--problems",
    input,
    "--top",
    "5",
  );
  expect(selections).toHaveLength(41);
  expect(selections.slice(0, 2)).toMatchObject([
    { key: "rows=999,dtype=half", kernel: "wide", ranking: ["wide", "thin"] },
    { key: "rows=8,dtype=half", kernel: "thin" },
  ]);
});

test.skipIf(lacksData)(
  "a real matrix's test rows score as select answers them, above a fixed ranking",
  async () => {
    const input = dataPath("selection/matrices/mm-hf-h100.csv.gz");
    const out = join(scratchFolder(), "selector.json");
    const learnt = await kernelpickJson("learn", "--matrix", input, "--out", out);
    const { selections } = await kernelpickJson("select", out, "--problems", input, "--top", "999");
    const [headings, ...rows] = gunzipSync(readFileSync(input))
      .toString()
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const regrets = rows.flatMap((cells, at) => {
      const times = selections[at].ranking
        .map((name) => Number(cells[headings.indexOf(`t:${name}`)]))
        .filter((time) => time > 0);
      return cells[0] === "test" ? Math.log(times[0] / Math.min(...times)) : [];
    });
    expect(learnt.test.efficiency).toBeCloseTo(
      Math.exp(-regrets.reduce((a, b) => a + b) / regrets.length),
      9,
    );
    expect(learnt.test.efficiency).toBeGreaterThan(0.96);
  },
);

test.each([
  [matrix.replace("8,half,1,", "8,half,slow,"), /matrix.csv: row 2: t:thin .*"slow"/],
  [`${matrix}\n"open`, /matrix.csv: row \d+: a quotation mark/],
])("bad matrix %# gets exit 2 and its place, and writes nothing", async (contents, message) => {
  const [input, out] = saved(contents);
  expect(await kernelpick("learn", "--matrix", input, "--out", out)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(out)).toBe(false);
});

test("a store's trials give a selector that knows the tuned problem, and serves others", async () => {
  const [path, out] = ["store.db", "selector.json"].map((name) => join(scratchFolder(), name));
  const { info } = await openWasmDevice();
  const { backend, name, vendor, architecture, driver, compiler, ...details } = info;
  const problem = "gemm:m=16,n=16,k=16";
  const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(parseProblem(problem), info)[0]);
  const store = await openSqliteStore(path, { create: true });
  await store.add([
    {
      id: "only",
      at: "2026-01-01T00:00:00.000Z",
      device: { backend, name, vendor, architecture, driver, compiler, details },
      problem,
      kernel: {
        name: kernel.name,
        family: "gemm",
        variant: kernel.variant,
        parameters: kernel.parameters,
      },
      sourceHash: sourceHashOf(kernel),
      cache: "cold",
      stage: "final",
      outcome: { status: "measured", samplesMicros: [2], relativeError: 0 },
    },
  ]);
  const [only] = await store.find();
  await store.add([
    { ...only, id: "own", problem: "blur:n=1", kernel: { ...only.kernel, family: "blur" } },
  ]);
  await store.close();
  expect(await kernelpick("learn", "--store", path, "--out", out)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/left out 1 trial of blur.*--kernels/),
  });
  const { selections } = await kernelpickJson("select", out, problem, "gemm:m=9,n=9,k=9,transA=T");
  expect(selections).toMatchObject([
    { kernel: kernel.name, via: "exact" },
    { kernel: expect.any(String) },
  ]);
});
