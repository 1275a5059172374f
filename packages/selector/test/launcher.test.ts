import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Argument, DeviceInfo, Program } from "@kernelpick/gpu-backend";
import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { bindKernel, gemmFamily, type Kernel, resolveKernel } from "@kernelpick/kernels";
import { always, buildSpace, equal, holds } from "@kernelpick/predicates";
import { type GemmProblem, gemm } from "@kernelpick/problem-key";
import { createSelector, type ExportLanguage, exportSelector } from "@kernelpick/selector";
import { describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { cudaHeaders } from "../../../test/programs.js";
import { simulatedDevice } from "../../autotune/test/simulation.js";

const vendor = { name: "gemm.vendor-cublas", predicate: always, vendor: true };

/** Exports a selector that gives each case's m its kernel, and m = 7 the vendor's. */
function exported(cases: [GemmProblem, Kernel][], device: DeviceInfo, language: ExportLanguage) {
  const kernels = cases.map(([, kernel]) => kernel);
  const rows = [...cases.map(([{ m }]) => m), 7].map((m, kernel) => ({
    predicate: equal("m", m),
    library: { kind: "single", kernel } as const,
  }));
  const selector = createSelector({
    devices: [device],
    kernels: [...kernels.map(({ name, predicate }) => ({ name, predicate })), vendor],
    library: {
      kind: "map",
      feature: "op",
      entries: [{ value: "gemm", library: { kind: "rows", rows } }],
    },
  });
  const withKernels = ({ name }: { name: string }) =>
    kernels.find((kernel) => kernel.name === name);
  return exportSelector(selector, language, { withKernels });
}

/** The first kernel in a problem's search spaces that has some trait. */
function caseWith(
  problem: GemmProblem,
  device: DeviceInfo,
  wanted: (kernel: Kernel) => unknown,
): [GemmProblem, Kernel] {
  for (const variant of gemmFamily.variants.filter(
    ({ language }) => language === device.language,
  )) {
    const space = variant.space(problem, device);
    for (const parameters of space
      ? [...buildSpace(space)].filter((_, index) => index % 7 === 0).slice(0, 40)
      : []) {
      const kernel = resolveKernel(gemmFamily, { variant: variant.name, parameters });
      if (holds(kernel.predicate, { ...problem, device }) && wanted(kernel))
        return [problem, kernel];
    }
  }
  throw new Error(`no kernel is ${wanted}`);
}

describe.skipIf(!cudaHeaders && !process.env.CI)("a CUDA launcher, on a recording driver", () => {
  const limits = { ...simulatedDevice.limits, sharedBytesPerGroup: 232448, groupsX: 2 ** 31 - 1 };
  const features = ["cp.async", "mma", "tma", "clusters", "wgmma"];
  const tuned = {
    ...simulatedDevice,
    architecture: "sm_90",
    computeUnits: 132,
    features,
    limits,
  };
  const running = { ...tuned, computeUnits: 114 };
  const cases = [
    caseWith(gemm({ m: 1000, n: 900, k: 800, alpha: 0.5 }), tuned, ({ scratch }) =>
      scratch?.some(({ zeroed }) => zeroed),
    ),
    caseWith(
      gemm({ m: 2048, n: 616, k: 4096, type: "bf16", transA: "T", bias: true }),
      tuned,
      ({ launches }) =>
        launches.some(({ cluster }) => cluster) && JSON.stringify(launches).includes("tensorMap"),
    ),
    caseWith(gemm({ m: 35, n: 2, k: 50_000, type: "f64", batch: 3 }), tuned, () => true),
  ];
  const problems = [
    ...cases.map(([problem]) => problem),
    gemm({ m: 7, n: 7, k: 7 }),
    gemm({ m: 8, n: 8, k: 8 }),
  ];
  const addresses = { a: 0x1000, b: 0x2000, c: 0x3000, bias: 0x4000 };
  const [workspace, stream] = [0x10000, 5];

  function lowWord(argument: Argument) {
    if ("range" in argument) return argument.range.offset;
    if ("tensorMap" in argument) return argument.tensorMap.range.offset;
    const Real = { f32: Float32Array, f64: Float64Array }[argument.scalar as string];
    return Real ? new Uint32Array(Real.of(argument.value).buffer)[0] : argument.value >>> 0;
  }

  /** What the tuner itself asks of the driver for a case. */
  function expectedOf([problem, kernel]: [GemmProblem, Kernel]) {
    const bound = bindKernel(kernel, problem, running);
    const places: Record<string, number> = { ...addresses };
    const records: object[] = [];
    const ends = { counters: 0, rest: 65536 };
    for (const { name, bytes, zeroed } of bound.scratch) {
      const part = zeroed ? "counters" : "rest";
      places[name] = workspace + ends[part];
      ends[part] += 256 * Math.ceil(bytes / 256);
    }
    const ranges = Object.entries(places).map(([name, offset]) => [name, { offset, bytes: 0 }]);
    for (const dispatch of bound.dispatches({} as Program, Object.fromEntries(ranges))) {
      const { grid, block = [], cluster = [1], sharedBytes, arguments: given } = dispatch;
      for (const { tensorMap: map } of given.filter((argument) => "tensorMap" in argument)) {
        const axes = map.extents.flatMap((extent, axis) => [
          extent,
          map.strideBytes[axis - 1] ?? 0,
          map.box[axis],
        ]);
        records.push({ map: [map.elementBytes, map.swizzleBytes, ...axes] });
      }
      records.push({
        launch: [...grid, ...block, cluster[0], sharedBytes, stream],
        words: given.map(lowWord),
      });
    }
    return [...records, { ran: true, workspace: ends.rest }];
  }

  const callers = {
    c(folder: string, compiler: string[]) {
      const word = (text: string) => `KERNELPICK_${text.toUpperCase()}`;
      const calls = problems.map(
        ({ m, n, k, batch, type, transA, alpha, bias }) => `
        problem = kernelpick_gemm(${m}, ${n}, ${k}, ${batch}, ${word(type)}, ${word(transA)}, KERNELPICK_N);
        problem.alpha = ${alpha}, problem.bias = ${bias};
        workspace.bytes = kernelpick_gemm_workspace_bytes(&launcher, &problem);
        status = kernelpick_run_gemm(&launcher, &problem, ${Object.values(addresses).map((address) => `(void *)${address}`)}, workspace, (CUstream)${stream});
        printf("{\\"ran\\":%s,\\"workspace\\":%zu}\\n", status == kernelpick_ran ? "true" : status == kernelpick_failed ? "null" : "false", workspace.bytes);`,
      );
      writeFileSync(join(folder, "tuned.h"), exported(cases, tuned, "c"));
      writeFileSync(
        join(folder, "main.c"),
        `#include "tuned.h"
        int main(void) {
          kernelpick_launcher launcher; kernelpick_gemm_problem problem; kernelpick_status status;
          kernelpick_workspace workspace = {(void *)${workspace}, 0};
          kernelpick_open(&launcher); ${calls.join("")}
          kernelpick_close(&launcher);
        }\n`,
      );
      const flags = [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-isystem",
        `${cudaHeaders}`,
        "main.c",
        "-xnone",
        "./libcuda.so.1",
        "-lm",
      ];
      execFileSync(compiler[0] ?? "", [...compiler.slice(1), ...flags], { cwd: folder });
      return ["./a.out"];
    },
    python(folder: string) {
      writeFileSync(join(folder, "tuned.py"), exported(cases, tuned, "python"));
      const script = `
import json, sys, tuned
launcher = tuned.Launcher(nvrtc="libcuda.so.1")
for problem in json.loads(sys.argv[1]):
    size = launcher.gemm_workspace_bytes(problem)
    ran = launcher.gemm(problem, ${Object.values(addresses)}, (${workspace}, size), ${stream})
    print(json.dumps({"ran": ran, "workspace": size}), flush=True)`;
      return ["python3", "-c", script, JSON.stringify(problems)];
    },
  };

  test.each([
    ["C", (folder: string) => callers.c(folder, ["cc", "-std=c99"])],
    ["C++", (folder: string) => callers.c(folder, ["c++", "-std=c++11", "-xc++"])],
    ["Python", callers.python],
  ])(
    "in %s launches as the tuner does, and leaves the vendor's problems and unknown ones",
    (_, prepare) => {
      const cwd = scratchFolder();
      const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
      execFileSync("cc", ["-shared", "-fPIC", `-I${cudaHeaders}`, driver, "-o", "libcuda.so.1"], {
        cwd,
      });
      const [program = "", ...words] = prepare(cwd);
      const recordsOn = (major: number) =>
        execFileSync(program, words, {
          cwd,
          env: { ...process.env, LD_LIBRARY_PATH: cwd, XDG_CACHE_HOME: cwd, MAJOR: `${major}` },
        })
          .toString()
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
      const notCovered = { ran: false, workspace: 0 };
      expect(recordsOn(9)).toEqual([...cases.flatMap(expectedOf), notCovered, notCovered]);
      expect(recordsOn(8)).toEqual(problems.map(() => notCovered));
    },
  );

  test("in C makes its own context, keeps kernels on disk, and says once why one failed", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "tuned.h"), exported(cases.slice(1, 2), tuned, "c"));
    writeFileSync(
      join(cwd, "main.c"),
      `#include "tuned.h"
      int main(void) {
        kernelpick_launcher launcher;
        kernelpick_workspace workspace = {(void *)256, 1 << 30};
        kernelpick_gemm_problem problem =
            kernelpick_gemm(2048, 616, 4096, 1, kernelpick_word_of("bfloat16"), KERNELPICK_T, KERNELPICK_N);
        problem.bias = true;
        void *any = (void *)256;
        if (!kernelpick_open(&launcher)) return puts(launcher.error) < 0;
        const int first = kernelpick_run_gemm(&launcher, &problem, any, any, any, any, workspace, 0);
        const int second = kernelpick_run_gemm(&launcher, &problem, any, any, any, any, workspace, 0);
        printf("%d %d %d %s", first, second, kernelpick_warm_up(&launcher), launcher.error);
      }`,
    );
    const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
    execFileSync("cc", [`-I${cudaHeaders}`, "main.c", driver, "-lm", "-pthread"], { cwd });
    const cache = join(cwd, ".cache/kernelpick");
    const run = (settings: object) =>
      execFileSync("./a.out", {
        cwd,
        env: { HOME: cwd, MAJOR: "9", NO_CONTEXT: "", ...settings },
      })
        .toString()
        .replace(/^\{.*\n/gm, "")
        .trim();
    const [ran, failed] = ["0 0 1", "2 1 0 refused\nline 1: the log"];

    expect(run({ NO_CARD: "" })).toMatch(/^cannot start CUDA: .*error 100/);
    expect(run({ MAJOR: "8" })).toBe("the kernels were tuned for sm_90, and this card is sm_80");
    expect(run({ BROKEN_NVRTC: "" })).toBe(failed);
    expect(run({})).toBe(ran);
    expect(run({ BROKEN_NVRTC: "" })).toBe(ran);
    truncateSync(join(cache, readdirSync(cache)[0]), 100);
    expect(run({ BROKEN_NVRTC: "" })).toBe(failed);
    expect(run({ XDG_CACHE_HOME: "/dev/null" })).toBe(ran);
  });

  test.skipIf(cpus().length < 2)(
    "in C warms up on several threads, and reports their failures",
    () => {
      const cwd = scratchFolder();
      writeFileSync(join(cwd, "tuned.h"), exported(cases, tuned, "c"));
      writeFileSync(
        join(cwd, "main.c"),
        `#include "tuned.h"
      int main(void) {
        kernelpick_launcher launcher;
        kernelpick_open(&launcher);
        const bool is_whole = kernelpick_warm_up(&launcher);
        printf("%d %s", is_whole, launcher.error);
        kernelpick_close(&launcher);
      }`,
      );
      const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
      execFileSync("cc", [`-I${cudaHeaders}`, "main.c", driver, "-lm", "-pthread"], { cwd });
      const run = (settings: object) =>
        String(execFileSync("./a.out", { cwd, env: { HOME: cwd, MAJOR: "9", ...settings } }));

      expect(run({ BROKEN_NVRTC: "" })).toBe("0 refused\nline 1: the log");
      expect(run({ MEETING: "" })).toBe("1 ");
      expect(readdirSync(join(cwd, ".cache/kernelpick"))).toHaveLength(cases.length);
      expect(run({ BROKEN_NVRTC: "" })).toBe("1 ");
    },
  );

  test("in C keeps the members of a problem in the order that was released", () => {
    const [, members] = /\{([^{}]*)\} kernelpick_gemm_problem;/.exec(exported(cases, tuned, "c"));
    const released =
      "m n k batch type typeA typeC transA transB lda ldb ldc strideA strideB strideC alpha beta bias activation blockSize zeroPoints";
    expect(members.match(/\w+(?=;)/g).join(" ")).toMatch(new RegExp(`^${released}\\b`));
  });

  test("in Python finds an older NVRTC, makes its own context, and warns once of a failure", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "tuned.py"), exported(cases.slice(1, 2), tuned, "python"));
    const driver = fileURLToPath(new URL("fixtures/recording-driver.c", import.meta.url));
    execFileSync("cc", ["-shared", "-fPIC", `-I${cudaHeaders}`, driver, "-o", "libcuda.so.1"], {
      cwd,
    });
    // As pip lays out CUDA 12's, under a driver for CUDA 13.
    mkdirSync(join(cwd, "nvidia/cuda_nvrtc/lib"), { recursive: true });
    symlinkSync(join(cwd, "libcuda.so.1"), join(cwd, "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"));
    // This file comes before any real NVRTC 13 on the loader's path, and does not load.
    writeFileSync(join(cwd, "libnvrtc.so.13"), "");
    const script = `
import tuned, warnings
problem = tuned.gemm_problem(2048, 616, 4096, type="bfloat16", transA="T", bias=True)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    launcher = tuned.Launcher()
    ran = [launcher.gemm(problem, 256, 256, 256, 256, (256, 1 << 30)) for _ in range(2)]
    print(*ran, launcher.warm_up(), *(each.message for each in caught))`;
    const env = { PATH: process.env.PATH, HOME: cwd, LD_LIBRARY_PATH: cwd, MAJOR: "9" };
    const run = (settings: object) =>
      execFileSync("python3", ["-c", script], {
        cwd,
        env: { ...env, NO_CONTEXT: "", ...settings },
      })
        .toString()
        .replace(/^\{.*\n/gm, "");

    expect(run({ BROKEN_NVRTC: "" })).toMatch(/^False False False [^\n]*:\nline 1: the log\n$/);
    expect(run({})).toBe("True True True\n");
    expect(run({ BROKEN_NVRTC: "" })).toBe("True True True\n");
  });

  test("in Python takes PyTorch's names for types", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "tuned.py"), exported(cases.slice(1, 2), tuned, "python"));
    const script = `from tuned import gemm_problem as make
print([make(1, 2, 3, type=name)["typeC"] for name in ("bfloat16", "torch.half", "uint8", "f64", None)])`;
    expect(execFileSync("python3", ["-c", script], { cwd }).toString()).toBe(
      "['bf16', 'f16', 'u8', 'f64', 'f32']\n",
    );
  });
});

describeEachDevice(["webgpu"], ({ info }) => {
  test("a TypeScript launcher type-checks, and runs two calls in one encoder on a bare device", async () => {
    const bare = {
      ...info,
      features: [],
      limits: { ...info.limits, threadsPerGroup: 128, sharedBytesPerGroup: 16384 },
    };
    const splits = (problem: GemmProblem) => (kernel: Kernel) =>
      bindKernel(kernel, problem, bare).scratch.some(({ bytes }) => bytes > 0);
    const [deep, plain] = [gemm({ m: 9, n: 3, k: 4000, alpha: 2 }), gemm({ m: 33, n: 20, k: 17 })];
    const cases = [caseWith(deep, bare, splits(deep)), caseWith(plain, bare, () => true)];
    const path = join(scratchFolder(), "tuned.ts");
    writeFileSync(path, exported(cases, bare, "ts"));
    const tsc = fileURLToPath(new URL("../../../node_modules/.bin/tsc", import.meta.url));
    const strict = [
      "--noEmit",
      "--ignoreConfig",
      "--strict",
      "--noUncheckedIndexedAccess",
      "--noUnusedLocals",
    ];
    execFileSync(tsc, [...strict, "--target", "es2022", "--skipLibCheck", path], {
      stdio: "inherit",
    });

    const { Launcher, gemmProblem } = await import(path);
    const device = await (await (await loadDawn()).requestAdapter())?.requestDevice();
    if (!device) throw new Error("no device");
    const [launcher, encoder] = [new Launcher(device), device.createCommandEncoder()];
    const upload = (values: Float32Array<ArrayBuffer>) => {
      const buffer = device.createBuffer({ size: values.byteLength, usage: 128 | 8 | 4 });
      device.queue.writeBuffer(buffer, 0, values);
      return buffer;
    };
    const pending = [deep, plain].map(({ m, n, k, alpha }) => {
      const [a, b] = [m * k, k * n].map((length) =>
        new Float32Array(length).map((_, index) => ((index * index) % 7) - 3),
      ) as [Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>];
      const [c, result] = [
        upload(new Float32Array(m * n)),
        device.createBuffer({ size: 4 * m * n, usage: 1 | 8 }),
      ];
      expect(
        launcher.gemm(encoder, gemmProblem({ m, n, k, alpha }), { a: upload(a), b: upload(b), c }),
      ).toBe(true);
      encoder.copyBufferToBuffer(c, 0, result, 0, result.size);
      const columnOf = (index: number) => b.subarray(Math.floor(index / m) * k).subarray(0, k);
      const expected = new Float32Array(m * n).map(
        (_, index) =>
          alpha *
          columnOf(index).reduce(
            (sum, value, depth) => sum + value * (a[(index % m) + depth * m] ?? 0),
            0,
          ),
      );
      return { result, expected };
    });
    expect(launcher.gemm(encoder, gemmProblem({ m: 8, n: 8, k: 8 }), {})).toBe(false);
    device.queue.submit([encoder.finish()]);
    for (const { result, expected } of pending) {
      await result.mapAsync(1);
      expect(new Float32Array(result.getMappedRange())).toEqual(expected);
    }
    device.destroy();
  });

  test("a TypeScript launcher warns once of a kernel that does not compile, and leaves its calls", async () => {
    const [good, bad] = [9, 10].map((m) =>
      caseWith(gemm({ m, n: 8, k: 8 }), { ...info, features: [] }, () => true),
    );
    const broken = { ...bad[1], name: "broken", source: `${bad[1].source}\nnonsense` };
    const path = join(scratchFolder(), "tuned.ts");
    writeFileSync(path, exported([good, [bad[0], broken]], info, "ts"));
    const { Launcher, gemmProblem } = await import(path);
    const device = await (await (await loadDawn()).requestAdapter()).requestDevice();
    const [a, b, c] = [0, 1, 2].map(() => device.createBuffer({ size: 1024, usage: 128 }));
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const call = (launcher, m: number) =>
      launcher.gemm(
        device.createCommandEncoder(),
        gemmProblem({ m, n: 8, k: 8, type: "float32" }),
        { a, b, c },
      );

    const [warm, cold] = [new Launcher(device), new Launcher(device)];
    await warm.warmUp();
    expect([9, 10, 10].map((m) => call(warm, m))).toEqual([true, false, false]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining("nonsense")]]);
    call(cold, 10);
    await vi.waitFor(() => expect(warn).toHaveBeenCalledTimes(2), 30_000);
    expect(call(cold, 10)).toBe(false);
    warn.mockRestore();
    device.destroy();
  });

  test("a launcher for another back end than was tuned is refused", () => {
    const problem = gemm({ m: 8, n: 8, k: 8 });
    expect(() => exported([caseWith(problem, info, () => true)], info, "c")).toThrow(
      "not tuned on cuda",
    );
  });
});
