// A user's kernel may have a name that a built-in operation was later given.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { writeFaultyKernels } from "./faulty-kernels.js";
import { lacksRedis, startRedis, startUntil } from "./redis.js";

const problemKey = new URL("../../../packages/problem-key/dist/index.js", import.meta.url);

/** Its sizes are fields of the built-in softmax too, which is the hardest case to tell apart. */
function ownSoftmax(folder: string) {
  const changes = `name: "softmax", entry: "twice", sizes: ["rows", "n"], problems: [{ rows: 1, n: 64 }],`;
  return writeFaultyKernels(folder, "wat", ["none"], changes);
}

function withSchema(folder: string) {
  ownSoftmax(folder);
  const path = join(folder, "declared.mjs");
  writeFileSync(
    path,
    `import { defineSchema } from "${problemKey}";
    import family from "./twice.tune.mjs";
    const fields = { rows: { role: "parallel", default: 2 }, n: { role: "reduced" } };
    export default { ...family, schema: defineSchema({ op: "softmax", fields }) };`,
  );
  return path;
}

// A run ends when it has tried the few kernels, long before the budget.
const quickly = ["--backend", "wasm", "--cache", "warm", "--budget", "10m"];

test("its keys and selectors survive tuning, exporting, pruning and learning", async () => {
  const out = scratchFolder();
  const [module, key] = [ownSoftmax(out), "softmax:n=100,rows=1"];
  const [lines, merged, learnt] = ["trials.jsonl", "merged.db", "learnt.json"].map((name) =>
    join(out, name),
  );
  const tuned = await kernelpickJson(
    "tune",
    module,
    "softmax:rows=1,n=100",
    ...quickly,
    "--out",
    out,
  );
  expect(tuned.problems).toMatchObject([{ key, kernel: "softmax.wat:fault=none" }]);

  await kernelpickJson("cache", "export", "--store", join(out, "store.db"), "--out", lines);
  const { added } = await kernelpickJson("cache", "import", lines, "--store", merged);
  await kernelpickJson("cache", "prune", "--store", merged);
  const kept = await kernelpick("cache", "export", "--store", merged);
  expect(kept.stdout).toBe(readFileSync(lines, "utf8"));
  expect(kept.stdout).toContain(`"${key}"`);
  expect(added).toBeGreaterThan(0);

  await kernelpickJson("learn", "--store", merged, "--kernels", module, "--out", learnt);
  expect(JSON.parse(readFileSync(learnt, "utf8"))).not.toHaveProperty("schemas");
  const { selections } = await kernelpickJson("select", learnt, "softmax:rows=1,n=100");
  expect(selections).toMatchObject([{ key, via: "exact" }]);

  // The selector beside the store owns the name, although the module is not loaded.
  const report = await kernelpick("report", key, "--store", join(out, "store.db"));
  expect(report.code, report.stderr).toBe(0);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain(key);
});

test.skipIf(lacksRedis)("with a schema, its keys are the same on the queue's workers", async () => {
  const out = scratchFolder();
  const [module, key, { url }] = [withSchema(out), "softmax:n=100", await startRedis()];
  const worker = [commandPath, "worker", "--queue", url, "--kernels", module];
  await startUntil("Waiting for jobs", "stderr", [process.execPath, ...worker]);
  const tuned = await kernelpickJson("tune", module, key, ...quickly, "--queue", url, "--out", out);
  expect(tuned.problems).toMatchObject([{ key, kernel: "softmax.wat:fault=none" }]);
  const { stdout } = await kernelpick("cache", "export", "--store", join(out, "store.db"));
  expect(stdout).toContain(`"${key}"`);
  expect(stdout).not.toContain("n=100,rows=2");

  const { selections } = await kernelpickJson("select", join(out, "selector.json"), key);
  expect(selections).toMatchObject([{ key, via: "exact" }]);
});

test("where nothing owns the name, the built-in schema applies", async () => {
  const { problems } = await kernelpickJson("problems", "softmax:rows=1,n=8,type=half");
  expect(problems).toMatchObject([{ key: "softmax:n=8,type=f16", flops: 40 }]);
  expect(await kernelpick("problems", "softmax:rows=1,columns=8")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('softmax has no field "columns"'),
  });
});

test("the built-in operation and a user's of the same name share a store", async () => {
  const out = scratchFolder();
  const [module, store, selector] = [
    ownSoftmax(out),
    join(out, "store.db"),
    join(out, "selector.json"),
  ];
  await kernelpickJson("tune", module, ...quickly, "--out", out);
  const { problems } = await kernelpickJson(
    "tune",
    "softmax:rows=1,n=64",
    ...quickly,
    "--out",
    out,
  );
  expect(problems).toMatchObject([{ key: "softmax:n=64" }]);
  expect(problems[0].kernel).not.toContain("fault");
  expect(JSON.parse(readFileSync(selector, "utf8")).schemas).toEqual({ softmax: "built-in" });
  expect(
    (await kernelpickJson("select", selector, "softmax:n=9,type=float")).selections,
  ).toMatchObject([{ key: "softmax:n=9", kernel: expect.stringContaining("softmax.") }]);

  await kernelpickJson("learn", "--store", store, "--kernels", module, "--out", selector);
  const { kernels, schemas } = JSON.parse(readFileSync(selector, "utf8"));
  expect(kernels.map(({ name }) => name)).toEqual(["softmax.wat:fault=none"]);
  expect(schemas).toBeUndefined();
  const report = await kernelpick("report", "--store", store);
  expect(report.code, report.stderr).toBe(0);
});
