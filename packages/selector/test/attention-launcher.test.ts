import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { attentionFamily, bindKernel, resolveKernel } from "@kernelpick/kernels";
import { attention } from "@kernelpick/problem-key";
import { createSelector, exportSelector } from "@kernelpick/selector";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { released } from "../../../test/compatibility/fixture.js";
import { describeEachDevice } from "../../../test/devices.js";
import { cudaHeaders } from "../../../test/programs.js";

/** A problem's untuned kernel, and a launcher of it. */
function exported(problem, device, language) {
  const kernel = resolveKernel(attentionFamily, attentionFamily.defaults(problem, device)[0]);
  const entries = [{ value: problem.op, library: { kind: "single", kernel: 0 } }];
  const selector = createSelector({
    devices: [device],
    schemas: { [problem.op]: "built-in" },
    kernels: [{ name: kernel.name, predicate: kernel.predicate }],
    library: { kind: "map", feature: "op", entries },
  });
  return { kernel, text: exportSelector(selector, language, { withKernels: () => kernel }) };
}

const fieldsFor = (queries) => ({ heads: 32, kvHeads: 8, queries, keys: 5000, headSize: 128 });

const callers = {
  c(cwd: string, text: string, queries: number) {
    writeFileSync(join(cwd, "tuned.h"), text);
    const main = `#include "tuned.h"
      int main(void) {
        kernelpick_launcher launcher; kernelpick_workspace workspace = {(void *)65536, 1 << 26};
        kernelpick_attention_problem problem = kernelpick_attention(1, 32, 8, ${queries}, 5000, 128, true, KERNELPICK_NONE, KERNELPICK_BF16, KERNELPICK_HEADS, 0);
        kernelpick_open(&launcher);
        return kernelpick_run_attention(&launcher, &problem, (void *)256, (void *)512, (void *)768, (void *)1024, 0, 0, workspace, 0) != kernelpick_ran;
      }\n`;
    writeFileSync(join(cwd, "main.c"), main);
    execFileSync("cc", ["-isystem", cudaHeaders, "main.c", "./libcuda.so.1", "-lm"], { cwd });
    return ["./a.out"];
  },
  python(cwd: string, text: string, queries: number) {
    writeFileSync(join(cwd, "tuned.py"), text);
    const script = `
import json, sys, tuned
problem = tuned.attention_problem(causal=True, type="bf16", **json.loads(sys.argv[1]))
assert tuned.Launcher(nvrtc="libcuda.so.1").attention(problem, 256, 512, 768, 1024, workspace=(65536, 1 << 26))`;
    return ["python3", "-c", script, JSON.stringify(fieldsFor(queries))];
  },
};

test.skipIf(!cudaHeaders && !process.env.CI).each([
  ["c", 16],
  ["c", 700],
  ["python", 16],
  ["python", 700],
])("a launcher in %s makes the tuner's launches for %i queries", (language, queries) => {
  // The recording driver's card has 114 multiprocessors.
  const device = { ...released("devices.json").hopper, computeUnits: 114 };
  const problem = attention({ ...fieldsFor(queries), type: "bf16", causal: true });
  const { kernel, text } = exported(problem, device, language);
  const cwd = scratchFolder();
  const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
  execFileSync("cc", ["-shared", "-fPIC", `-I${cudaHeaders}`, driver, "-o", "libcuda.so.1"], {
    cwd,
  });
  const [program, ...given] = callers[language](cwd, text, queries);
  const env = { ...process.env, LD_LIBRARY_PATH: cwd, XDG_CACHE_HOME: cwd, MAJOR: "9" };
  const output = execFileSync(program, given, { cwd, env });
  const records = String(output)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const launched = records.filter(({ launch }) => launch);

  const anywhere = new Proxy({}, { get: () => ({ offset: 0, bytes: 0 }) });
  const dispatches = bindKernel(kernel, problem, device).dispatches({}, anywhere);
  expect(launched.map(({ launch }) => launch.slice(0, 3))).toEqual(
    dispatches.map(({ grid }) => grid),
  );
  const words = dispatches[0].arguments.map(({ scalar, value }) => {
    if (scalar === "f32") return new Uint32Array(Float32Array.of(value).buffer)[0];
    return scalar ? value : expect.anything();
  });
  expect(launched[0].words).toEqual(words);
});

describeEachDevice(["webgpu"], ({ info }) => {
  test("a TypeScript launcher attends over split keys", async () => {
    const fields = { queries: 1, keys: 2001, headSize: 4 };
    const path = join(scratchFolder(), "tuned.ts");
    writeFileSync(path, exported(attention(fields), { ...info, software: false }, "ts").text);
    const { Launcher, attentionProblem } = await import(path);
    const device = await (await (await loadDawn()).requestAdapter()).requestDevice();
    const upload = (length: number) => {
      const buffer = device.createBuffer({ size: 4 * length, usage: 128 | 8 | 4 });
      device.queue.writeBuffer(
        buffer,
        0,
        new Float32Array(length).map((_, at) => at >> 2),
      );
      return buffer;
    };
    // The query is zeros, so the result is the mean of the keys' positions.
    const operands = { q: upload(4), k: upload(4 * 2001), v: upload(4 * 2001), o: upload(4) };
    const [encoder, result] = [
      device.createCommandEncoder(),
      device.createBuffer({ size: 16, usage: 1 | 8 }),
    ];
    expect(new Launcher(device).attention(encoder, attentionProblem(fields), operands)).toBe(true);
    encoder.copyBufferToBuffer(operands.o, 0, result, 0, 16);
    device.queue.submit([encoder.finish()]);
    await result.mapAsync(1);
    expect([...new Float32Array(result.getMappedRange())]).toEqual(
      Array(4).fill(expect.closeTo(1000, 2)),
    );
    device.destroy();
  });
});
