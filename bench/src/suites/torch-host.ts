/** What a repeated call costs the host when the package for PyTorch serves it, with untuned kernels. */
import { join, resolve } from "node:path";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Kernel, resolveKernel } from "@kernelpick/kernels";
import { and, equal } from "@kernelpick/predicates";
import { builtInSchemas, type Problem } from "@kernelpick/problem-key";
import { createSelector, declareSchemas, exportTorchPackage, type Row } from "@kernelpick/selector";
import { type ComparedRow, failuresOf, formatRow } from "../comparison.js";
import { openDevice } from "../kernels/open-device.js";
import { folderOf } from "../kernels/tune-afresh.js";
import { writeFiles } from "../paths.js";
import { type PythonProcess, startPython } from "../peers/python-process.js";
import { median } from "../statistics.js";
import { defineSuite, isWanted, type Suite } from "../suite.js";

const rounds = 15;
const sides = ["ours", "theirs"] as const;
const allowedError = 1e-2;
const isDeclined = (key: string): boolean => key.endsWith("declined");

function untunedPackage(problems: readonly Problem[], device: DeviceInfo): Record<string, string> {
  const kernels = new Map<string, Kernel>();
  const rowOf = ({ op, ...fields }: Problem): Row => {
    const family = builtInFamilies.find(({ name }) => name === op);
    const [choice] = family?.defaults({ op, ...fields }, device, 1) ?? [];
    if (!family || !choice) throw new Error(`there is no kernel for ${op}`);
    const kernel = resolveKernel(family, choice);
    const position = [...kernels.set(kernel.name, kernel).keys()].indexOf(kernel.name);
    const predicate = and(...Object.entries(fields).map(([name, value]) => equal(name, value)));
    return { predicate, library: { kind: "single", kernel: position } };
  };
  const entries = [...groupBy(problems, ({ op }) => op)].map(([value, own]) => ({
    value,
    library: { kind: "rows", rows: own.map(rowOf) } as const,
  }));
  const selector = createSelector({
    devices: [device],
    ...declareSchemas([...new Set(problems.map((problem) => builtInSchemas.of(problem)))]),
    kernels: [...kernels.values()].map(({ name, predicate }) => ({ name, predicate })),
    library: { kind: "map", feature: "op", entries },
  });
  return exportTorchPackage({ selector, generate: ({ name }) => kernels.get(name) });
}

interface HostRow extends ComparedRow {
  /** Of the quickest sample, which the host's other work disturbed least. */
  readonly leastMicros?: number;
  readonly peerLeastMicros?: number;
}

async function failureOf(python: PythonProcess, name: string): Promise<string | undefined> {
  const { error, served } = await python.ask<{ error: number; served: number }>("check", { name });
  if (error <= allowedError && served === (isDeclined(name) ? 0 : 1)) return undefined;
  return `${served} calls were served, with a relative error of ${error}`;
}

/** Each round samples every call, so that a slow spell of the host falls on all of them alike. */
async function timeCalls(python: PythonProcess, names: readonly string[]): Promise<HostRow[]> {
  const calls = [];
  for (const name of names) {
    const samples = { ours: [] as number[], theirs: [] as number[] };
    calls.push({ name, samples, failure: await failureOf(python, name) });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { name, samples } of calls.filter(({ failure }) => !failure)) {
      for (const side of round % 2 === 0 ? sides : sides.toReversed()) {
        samples[side].push(await python.ask<number>("sample", { name, side }));
      }
    }
  }
  return calls.map(({ name: key, samples: { ours, theirs }, failure }) =>
    failure
      ? { key, micros: null, peerMicros: null, failure }
      : {
          key,
          micros: median(ours),
          peerMicros: median(theirs),
          leastMicros: Math.min(...ours),
          peerLeastMicros: Math.min(...theirs),
        },
  );
}

export const torchHost: Suite = defineSuite({
  name: "torch-host",
  async measure(settings) {
    const folder = resolve(folderOf("torch-host"));
    const [device, python] = await Promise.all([
      openDevice("cuda"),
      startPython("python/torch_host.py"),
      writeFiles(join(folder, "recorder"), exportTorchPackage()),
    ]);
    const texts = await python.ask<string[]>("record", { folder });
    const problems = texts.map((text) => builtInSchemas.parse(text));
    await writeFiles(join(folder, "tuned"), untunedPackage(problems, device.info));
    const { peer, names } = await python.ask<{ peer: string; names: string[] }>("open", {});
    const wanted = names.filter((key) => isWanted(key, settings));
    const rows = await timeCalls(python, wanted);
    for (const row of rows) console.log(formatRow(row));
    python.close();
    await device.dispose();
    return { device: device.info, peer, rows };
  },
  figures({ rows }) {
    const served = rows.filter(({ key }) => !isDeclined(key));
    const isWhole = served.length > 0 && served.every(({ micros }) => micros !== null);
    const times = served.map(({ micros }) => micros ?? 0);
    return [
      { name: "µs for the median served call", value: isWhole ? median(times) : null },
      { name: "µs for the dearest", value: isWhole ? Math.max(...times) : null, atMost: 22 },
    ];
  },
  failures: ({ rows }) => failuresOf(rows),
});
