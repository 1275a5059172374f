/** Times one selection in each exported language. Each program prints its best mean over all problems. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FieldValue, Problem } from "@kernelpick/problem-key";
import { exportSelector, type Selector, select } from "@kernelpick/selector";
import { python, withScratchFolder } from "../../paths.js";
import { rounded, times } from "../../statistics.js";
import { stopwatch } from "../../timing.js";

export interface Questions {
  readonly selector: Selector;
  /** What the export calls the operation. */
  readonly section: string;
  readonly problems: readonly Problem[];
}

export interface SelectionTimes {
  readonly problems: number;
  readonly cNanos: number;
  readonly typeScriptNanos: number;
  readonly pythonNanos: number;
  readonly selectNanos: number;
}

const rounds = 50;

function javaScriptProgram(section: string, seconds: number): string {
  const name = `select${section.charAt(0).toUpperCase()}${section.slice(1)}`;
  return `import { readFileSync } from "node:fs";
    import { ${name} as choose } from "./selector.mjs";
    const problems = JSON.parse(readFileSync("problems.json", "utf8"));
    let best = Infinity;
    let sum = 0;
    for (const end = performance.now() + ${1e3 * seconds}; performance.now() < end;) {
      const start = performance.now();
      for (const problem of problems) sum += choose(problem).name.length;
      best = Math.min(best, performance.now() - start);
    }
    console.log((best * 1e6) / problems.length, sum);`;
}

function cProgram({ section, problems }: Questions, header: string, seconds: number): string {
  const [, body = ""] =
    new RegExp(`\\{([^{}]*)\\} kernelpick_${section}_problem;`).exec(header) ?? [];
  const fields = Array.from(body.matchAll(/\w+(?=;)/g), ([field]) => field);
  function spelt(value: FieldValue | undefined): string {
    if (typeof value !== "string") return String(value);
    const word = `KERNELPICK_${value.toUpperCase()}`;
    return header.includes(`${word},`) ? word : "KERNELPICK_OTHER";
  }
  const rows = problems.map((problem) => `{${fields.map((field) => spelt(problem[field]))}}`);
  return `#include <stdio.h>
    #include <time.h>
    #include "selector.h"
    kernelpick_${section}_problem problems[] = {${rows.join(",\n")}};
    const kernelpick_kernel *volatile chosen;
    static double nanos(void) {
      struct timespec now;
      clock_gettime(CLOCK_MONOTONIC, &now);
      return now.tv_sec * 1e9 + now.tv_nsec;
    }
    int main(void) {
      double best = 1e18;
      for (const double end = nanos() + ${seconds}e9; nanos() < end;) {
        const double start = nanos();
        for (int at = 0; at < ${rows.length}; at++) chosen = kernelpick_select_${section}(&problems[at], NULL, NULL);
        best = fmin(best, nanos() - start);
      }
      printf("%f", best / ${rows.length});
    }`;
}

function pythonProgram(section: string): string {
  return `import json, timeit, selector
problems = json.load(open("problems.json"))
rounds = timeit.repeat(lambda: [selector.select_${section}(one) for one in problems], number=1, repeat=${rounds})
print(min(rounds) * 1e9 / len(problems))`;
}

function interpretedNanos({ selector, problems }: Questions): number {
  const micros = times(rounds, () => {
    const elapsed = stopwatch();
    for (const problem of problems) select(selector, problem);
    return elapsed().wallMicros;
  });
  return (1000 * Math.min(...micros)) / problems.length;
}

/** C and TypeScript each run for `seconds`, to meet a quiet moment on a shared machine. */
export function timeExports(questions: Questions, seconds: number): Promise<SelectionTimes> {
  return withScratchFolder(async (folder) => {
    const { selector, section, problems } = questions;
    const { transformSync } = await import("esbuild");
    const header = exportSelector(selector, "c");
    const files = {
      "problems.json": JSON.stringify(problems),
      "selector.h": header,
      "main.c": cProgram(questions, header, seconds),
      "selector.mjs": transformSync(exportSelector(selector, "ts"), { loader: "ts" }).code,
      "main.mjs": javaScriptProgram(section, seconds),
      "selector.py": exportSelector(selector, "python"),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const run = (program: string, ...words: string[]): number =>
      rounded(Number.parseFloat(String(execFileSync(program, words, { cwd: folder }))), 4);
    run("cc", "-O2", "main.c", "-lm");
    return {
      problems: problems.length,
      cNanos: run("./a.out"),
      typeScriptNanos: run(process.execPath, "main.mjs"),
      pythonNanos: run(python, "-c", pythonProgram(section)),
      selectNanos: rounded(interpretedNanos(questions), 4),
    };
  });
}
