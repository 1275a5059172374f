import type { Lines } from "../dialect.js";
import { fill, indent, paragraphs } from "../text.js";
import { cudaTargetOf } from "./cuda-target.js";
import { type Host, type Launcher, linesOf, type Operation } from "./host.js";
import { pythonRuntime } from "./python-runtime.js";

const level = "    ";

const usage = `
"""
Runs the selected kernels on CUDA 12 or later, and is safe under graph capture.

A call returns False, having done nothing, for a problem that is not covered. Buffers are
addresses or tensors, aligned to 256 bytes. The workspace is a tensor or (address, bytes), for
one stream's calls: zero it once, and lend it to nothing else.
A kernel is compiled when it is first needed.
"""`;

/** Launches through CUDA's driver API, by ctypes. */
export const pythonHost: Host = {
  language: "cuda",
  step: (name, operands) => `run.${name}(${operands.join(", ")})`,
  // JSON's escapes mean the same in Python.
  text: (value) => JSON.stringify(value),
  live: (path) => (path.join() === "computeUnits" ? "run.units" : undefined),
  file({ device, sources, operations, usable }: Launcher): Lines {
    const { capability, target } = cudaTargetOf(device);
    const flags = fill(usable.map((flag) => String(Number(flag))));
    return paragraphs(
      [
        [
          "import ctypes",
          "import struct",
          "",
          `_CAPABILITY, _ARCHITECTURE = ${capability}, b"${target}"`,
        ],
        ["_SOURCES = [", ...indent(sources.flatMap(sourceText), level), "]"],
        ["_LAUNCHABLE = [", ...indent(flags, level), "]"],
        linesOf(pythonRuntime),
        ...operations.flatMap(plansText),
        [
          "class Launcher(_Launcher):",
          ...indent(paragraphs([linesOf(usage), ...operations.map(methodsText)]), level),
        ],
      ],
      2,
    );
  },
};

function sourceText(source: string): Lines {
  return [
    "(",
    ...indent(
      source.split("\n").map((line) => JSON.stringify(`${line}\n`)),
      level,
    ),
    "),",
  ];
}

function plansText({ name, plans, kernels }: Operation): Lines[] {
  const entries = kernels.map(
    ({ position, source, plan }) => `${position}: (${source}, _${name}_plan_${plan})`,
  );
  return [
    ...plans.map((body, plan) => [
      `def _${name}_plan_${plan}(run, problem):`,
      ...indent(body, level),
    ]),
    [`_${name}_plans = {`, ...indent(fill(entries), level), "}"],
  ];
}

function methodsText({ name, buffers }: Operation): Lines {
  const kernels = `select_${name}, _${name}_plans, problem`;
  return linesOf(`
def ${name}(self, problem, ${buffers.map((buffer) => `${buffer}=None`).join(", ")}, workspace=None, stream=0):
    return self._run(${kernels}, [${buffers.join(", ")}], workspace, stream)

def ${name}_workspace_bytes(self, problem):
    checked = self._check(${kernels}, [256] * ${buffers.length})
    return checked[2] if checked else 0`);
}
