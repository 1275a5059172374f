import { block } from "../braces.js";
import { quoted } from "../c-declarations.js";
import type { Lines } from "../dialect.js";
import { fill, indent, mentions, paragraphs } from "../text.js";
import { cudaTargetOf } from "./cuda-target.js";
import { cudaPart } from "./fixed-parts.embedded.js";
import { fixedPart, type Host, type Launcher, linesOf, type Operation } from "./host.js";

const opening = `
// Runs the selected kernels on CUDA 12 or later. Link with -lcuda -lnvrtc, and with -pthread to warm up.
//
//     kernelpick_launcher launcher;
//     kernelpick_open(&launcher);
//     if (kernelpick_run_gemm(&launcher, &problem, a, b, c, bias, workspace, stream) != kernelpick_ran) ...
//
// A kernel is compiled when it is first needed, and kept on disk. Calls are safe under graph capture.

#ifndef KERNELPICK_LAUNCHER_H_
#define KERNELPICK_LAUNCHER_H_

#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif`;

/** Launches through CUDA's driver API, from C or C++. */
export const cHost: Host = {
  language: "cuda",
  step: (name, operands) => `kernelpick_step_${name}(run, ${operands.join(", ")});`,
  text: quoted,
  live: (path) => (path.join() === "computeUnits" ? "run->launcher->units" : undefined),
  file({ device, sources, operations, usable }: Launcher): Lines {
    const { capability, target } = cudaTargetOf(device);
    return paragraphs([
      linesOf(opening),
      [
        `#define KERNELPICK_ARCHITECTURE_ "${target}"`,
        `enum { kernelpick_capability = ${capability}, kernelpick_source_count = ${sources.length} };`,
      ],
      [
        "static const char *const kernelpick_sources[] = {",
        ...indent(sources.flatMap(sourceText)),
        "};",
      ],
      [
        "static const bool kernelpick_launchable[] = {",
        ...indent(fill(usable.map((flag) => String(Number(flag))))),
        "};",
      ],
      fixedPart(cudaPart),
      ...operations.flatMap(operationText),
      ["#endif"],
    ]);
  },
};

function sourceText(source: string): Lines {
  // Every quote in a literal is escaped, so this can only match the line's own end.
  const lines = source.split("\n").map((line) => quoted(line).replace(/"$/, '\\n"'));
  return [...lines.slice(0, -1), `${lines.at(-1)},`];
}

function operationText({ name, buffers, plans, kernels }: Operation): Lines[] {
  const problem = `const kernelpick_${name}_problem *problem`;
  const cases = kernels.map(
    ({ position, source, plan }) =>
      `case ${position}: kernelpick_${name}_plan_${plan}(run, problem); return ${source};`,
  );
  return [
    ...plans.map((body, plan) =>
      block(`static inline void kernelpick_${name}_plan_${plan}(kernelpick_run *run, ${problem})`, [
        ...(mentions(body, "problem") ? [] : ["(void)problem;"]),
        ...body,
      ]),
    ),
    [
      "// Goes through the selected kernel's steps, and gives the position of its source.",
      ...block(`static inline int kernelpick_${name}_plan(kernelpick_run *run, ${problem})`, [
        `const kernelpick_kernel *kernel = kernelpick_select_${name}(problem, NULL, kernelpick_launchable);`,
        ...block("switch (kernel && run->launcher->suits ? kernel - kernelpick_kernels : -1)", [
          ...cases,
          "default: run->status = kernelpick_not_covered; return -1;",
        ]),
      ]),
    ],
    linesOf(`
static inline size_t kernelpick_${name}_workspace_bytes(kernelpick_launcher *launcher, ${problem}) {
  kernelpick_run run;
  kernelpick_begin(&run, launcher, NULL, ${buffers.length});
  kernelpick_${name}_plan(&run, problem);
  return run.status == kernelpick_ran ? run.used : 0;
}

// Buffers are device addresses, aligned to 256 bytes; NULL for one that the problem has no use for.
static inline kernelpick_status kernelpick_run_${name}(
    kernelpick_launcher *launcher, ${problem},
    ${buffers.map((buffer) => `const void *${buffer}`).join(", ")},
    kernelpick_workspace workspace, CUstream stream) {
  const void *const buffers[] = {${buffers.join(", ")}};
  kernelpick_run run;
  kernelpick_begin(&run, launcher, buffers, ${buffers.length});
  const int source = kernelpick_${name}_plan(&run, problem);
  if (kernelpick_commit(&run, source, ${buffers.length}, workspace, stream)) kernelpick_${name}_plan(&run, problem);
  return run.status;
}`),
  ];
}
