import type { Kernel } from "@kernelpick/kernels";
import { childrenOf, type Library } from "../../library.js";
import { type Selector, SelectorError, type SelectorKernel } from "../../selector.js";
import type { Dialect, Lines, Section } from "../dialect.js";
import { cHost } from "./c-host.js";
import type { Host, Launcher, Operation } from "./host.js";
import { localNames, operandsOf, writePlan } from "./plan.js";
import { pythonHost } from "./python-host.js";
import { typeScriptHost } from "./typescript-host.js";

/** Generates one of a selector's kernels, or gives nothing for one that it does not know. */
export type GenerateKernel = (kernel: SelectorKernel) => Kernel | undefined;

const hosts = { ts: typeScriptHost, c: cHost, python: pythonHost };
const backends: Readonly<Record<string, string>> = { cuda: "cuda", wgsl: "webgpu" };

/** The selector with the first device that a language's launcher can drive put first. */
export function aimedAt(selector: Selector, language: keyof typeof hosts): Selector {
  const backend = backends[hosts[language].language];
  const device = selector.devices.find((candidate) => candidate.backend === backend);
  if (!device) {
    throw new SelectorError(
      `a launcher in ${language} runs ${backend} kernels, and this selector was not tuned on ${backend}`,
    );
  }
  return {
    ...selector,
    devices: [device, ...selector.devices.filter((other) => other !== device)],
  };
}

/** @internal The kernels that measurements chose. Last resorts are slow, and a caller has better of its own. */
export function measuredIn(library: Library): number[] {
  if (library.kind === "single") return [library.kernel];
  if (library.kind === "tree") return library.leaves.flat();
  return childrenOf(library).flatMap(([, child]) => measuredIn(child));
}

/** A selector's sections as they were written, each with its library. */
export interface Written {
  readonly dialect: Dialect;
  readonly sections: readonly (readonly [Section, Library])[];
}

/** The kernels' sources, and code that runs whichever one the selector picks. */
export function writeLauncher(
  selector: Selector,
  language: keyof typeof hosts,
  written: Written,
  generate: GenerateKernel,
): Lines {
  return hosts[language].file(planLauncher(selector, language, written, generate));
}

/** What goes into a launcher. */
export function planLauncher(
  selector: Selector,
  language: keyof typeof hosts,
  { dialect, sections }: Written,
  generate: GenerateKernel,
): Launcher {
  const host: Host = hosts[language];
  const [device = { name: "" }] = selector.devices;
  const sources: string[] = [];

  const operations = sections.flatMap(([section, library]): Operation[] => {
    const runnable = [...new Set(measuredIn(library))].flatMap((position) => {
      const kernel = generate(selector.kernels[position] as SelectorKernel);
      if (!kernel || !canRun(host, kernel)) return [];
      requireSelfContained(kernel);
      return [{ position, kernel }];
    });
    const used = runnable.flatMap(({ kernel }) => operandsOf(kernel));
    // The order of a caller's arguments must not turn on which kernels won.
    const operands = [...new Set(section.operands ? [...section.operands, ...used.sort()] : used)];
    const plans: string[] = [];
    const kernels = runnable.map(({ position, kernel }) => ({
      position,
      deterministic: kernel.deterministic,
      source: positionIn(sources, kernel.source),
      plan: positionIn(
        plans,
        writePlan(kernel, operands, { dialect, host, section, device }).join("\n"),
      ),
    }));
    const buffers = operands
      .map(localNames())
      .map((name) => (/^(a|b|c|bias)_$/.test(name) ? name.slice(0, -1) : name));
    return kernels.length > 0
      ? [
          {
            name: section.name,
            buffers,
            operands,
            plans: plans.map((plan) => plan.split("\n")),
            kernels,
          },
        ]
      : [];
  });
  if (operations.length === 0) {
    throw new SelectorError("a launcher can run none of this selector's kernels");
  }
  const included = new Set(
    operations.flatMap(({ kernels }) => kernels.map(({ position }) => position)),
  );
  // Stopping at a vendor's kernel is how the launcher learns that the problem is not for it.
  const usable = selector.kernels.map(
    ({ vendor = false }, position) => vendor || included.has(position),
  );
  return { device, sources, operations, usable };
}

/** Tables that are computed on the host, as an FFT's twiddles are, would need their family's code. */
function canRun(host: Host, { language, constants = [], launches }: Kernel): boolean {
  return (
    language === host.language && constants.length === 0 && !launches.some(({ repeat }) => repeat)
  );
}

/** A launcher compiles with fixed options, on a machine that need have no headers. */
function requireSelfContained({ name, source }: Kernel): void {
  if (!/^(\/\/ NVRTC: |[ \t]*#[ \t]*include)/m.test(source)) return;
  throw new SelectorError(
    `a launcher cannot compile ${name}, which needs headers or compiler options; export the selector alone, and build the kernel with the parameters that it returns`,
  );
}

/** Where an item is in a list, to which it is added if it is new. */
function positionIn(list: string[], item: string): number {
  return list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
}
