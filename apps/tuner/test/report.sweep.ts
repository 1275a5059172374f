import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { recallTuning } from "@kernelpick/autotune";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";

const tableOf = (path: string) => /<tbody>.*<\/tbody>/s.exec(readFileSync(path, "utf8"))?.[0];

function trialOf(device: string, variant: string, micros: number, second: number): Trial {
  return {
    id: `${device} ${variant} ${second}`,
    at: `2030-01-01T00:00:0${second}.000Z`,
    device: {
      backend: "cuda",
      name: device,
      vendor: "",
      architecture: "",
      driver: "",
      compiler: "",
    },
    problem: "gemm:m=8,n=8,k=8",
    kernel: { name: `gemm.${variant}`, family: "gemm", variant, parameters: {} },
    sourceHash: "of a kernel that no longer exists",
    cache: "cold",
    stage: second < 5 ? "search" : "final",
    outcome: { status: "measured", samplesMicros: [micros], relativeError: 0 },
  };
}

const retired = (device: string, untunedMicros: number): [Trial, ...Trial[]] => [
  trialOf(device, "plain", 99, 1),
  trialOf(device, "clever", 1, 2),
  trialOf(device, "clever", 10, 5),
  trialOf(device, "plain", untunedMicros, 5),
];

test("remakes from the store the table and the roof that tune drew", async () => {
  const out = scratchFolder();
  const [workload, store, again] = ["shapes.csv", "store.db", "again.html"].map((name) =>
    join(out, name),
  );
  writeFileSync(workload, "m,n,k,count\n4,4,4,5\n8,1,8,2\n");
  const { problems } = await kernelpickJson("tune", workload, "--backend", "wasm", "--out", out);
  expect(await kernelpick("report", workload, "--store", store, "--out", again)).toMatchObject({
    code: 0,
  });
  expect(tableOf(again)).toContain(`<td>${problems[0].key}<td>5<td>`);
  expect(tableOf(again)).toBe(tableOf(join(out, "report.html")));
  expect(readFileSync(again, "utf8")).toMatch(/f32: .*The selector/s);
});

test("kernels that are gone keep their times, which come from the race", () => {
  expect(recallTuning(retired("Card", 30)).problems).toMatchObject([
    { status: "tuned", kernel: "gemm.clever", micros: 10, defaultMicros: 30, floorMicros: null },
  ]);
});

test("reports on one device of several, and never replaces its input", async () => {
  const folder = scratchFolder();
  const path = join(folder, "store.db");
  const report = (...words: string[]) => kernelpick("report", "--store", path, ...words);
  const store = await openSqliteStore(path, { create: true });
  expect(await report()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("holds no trials"),
  });
  await store.add([...retired("First", 30), ...retired("Second", 70)]);
  await store.close();

  expect(await report("--device", "first")).toMatchObject({ code: 0 });
  expect(tableOf(join(folder, "report.html"))).toContain("<td>30.0<td>10.0<td>3.00×");
  expect(await report("--device", "third")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cuda: Second"),
  });
  expect(await report("--out", path)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("replace the input"),
  });
});
