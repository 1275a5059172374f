import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { exportSelector } from "@kernelpick/selector";
import { scratchFolder } from "../../../test/command.js";

const lacks = (program: string) =>
  !process.env.CI && spawnSync(program, ["--version"]).status !== 0;

/** For `skipIf`. */
export const lacksCompiler = {
  ts: false,
  c: lacks("cc") || lacks("c++"),
  python: lacks("python3"),
};

const run = (folder: string, program: string, ...words: string[]) => {
  try {
    return execFileSync(program, words, {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: "pipe",
    });
  } catch (error) {
    throw new Error(`${program} failed:\n${error.stdout}${error.stderr}`.slice(0, 4000));
  }
};

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");

function runTypeScript(folder, { section }) {
  const strict = [
    "--strict",
    "--noUncheckedIndexedAccess",
    "--noUnusedLocals",
    "--noUnusedParameters",
  ];
  const setting = [
    "--target",
    "es2020",
    "--module",
    "nodenext",
    "--lib",
    "es2020",
    "--skipLibCheck",
  ];
  run(folder, process.execPath, tsc, ...strict, ...setting, "selector.mts");
  writeFileSync(
    join(folder, "main.mjs"),
    `import { readFileSync } from "node:fs";
    import * as selector from "./selector.mjs";
    const { problems, device, usable } = JSON.parse(readFileSync("job.json", "utf8"));
    const choose = selector.select${section[0].toUpperCase()}${section.slice(1)};
    const target = device && selector.targetOf(device);
    const positions = problems.map((problem) => selector.kernels.indexOf(choose(problem, target, usable)));
    const kernels = selector.kernels.map(({ name, parameters }) => [name, Object.entries(parameters)]);
    console.log(JSON.stringify({ positions, kernels }));`,
  );
  return JSON.parse(run(folder, process.execPath, "main.mjs"));
}

function runPython(folder, { section }) {
  const script = `import json, selector
job = json.load(open("job.json", encoding="utf8"))
target = selector.target_of(job["device"]) if "device" in job else selector.TUNED_TARGET
places = {id(kernel): at for at, kernel in enumerate(selector.KERNELS)}
chosen = [selector.select_${section}(problem, target, job.get("usable")) for problem in job["problems"]]
kernels = [[kernel.name, list(kernel.parameters.items())] for kernel in selector.KERNELS]
print(json.dumps({"positions": [places.get(id(kernel), -1) for kernel in chosen], "kernels": kernels}))`;
  return JSON.parse(run(folder, "python3", "-W", "error", "-c", script));
}

/** The members of one of the header's structs, as [type, name]. */
function membersOf(header: string, name: string) {
  const body = new RegExp(`\\{([^{}]*)\\} ${name};`).exec(header)[1];
  return [...body.matchAll(/(\S.*?) ?(\w+);/g)]
    .map(([, type, member]) => [type, member])
    .filter(([, member]) => member !== "unused");
}

function deviceInC(header, device) {
  return membersOf(header, "kernelpick_device").map(([, member]) => {
    const value = member.split("_").reduce((found, key) => found?.[key], device);
    if (!Array.isArray(value)) return `device.${member} = ${JSON.stringify(value ?? 0)};`;
    return `const char *${member}[] = {${[...value.map((word) => `"${word}"`), "NULL"]}}; device.${member} = ${member};`;
  });
}

function runC(folder, { section, problems, device, usable }, header) {
  const members = membersOf(header, `kernelpick_${section}_problem`);
  const cell = (value) => (typeof value === "string" ? value : Number(value));
  const lines = problems.map((problem) =>
    [
      "=",
      ...members.map(([, member]) => cell(problem[member] ?? problem[member.slice(0, -1)])),
    ].join("\n"),
  );
  writeFileSync(join(folder, "problems.txt"), `${lines.join("\n")}\n`);
  const reads = members.map(
    ([type, member]) =>
      `problem.${member} = ${type === "kernelpick_word" ? "kernelpick_word_of" : `(${type})atof`}(next());`,
  );
  writeFileSync(
    join(folder, "main.c"),
    `#include "selector.h"
    #include <stdio.h>
    #include <stdlib.h>
    static FILE *file;
    static char line[999];
    static char *next(void) { if (!fgets(line, sizeof line, file)) return NULL; line[strlen(line) - 1] = 0; return line; }
    static void hex(const char *text) { printf(" x"); while (*text) printf("%02x", (unsigned char)*text++); }
    int main(void) {
      static kernelpick_device device;
      ${device ? deviceInC(header, device).join("\n") : ""}
      const kernelpick_target target = kernelpick_target_of(&device);
      const bool usable[] = {${usable ?? "true"}};
      (void)target; (void)usable;
      for (file = fopen("problems.txt", "r"); next();) {
        static kernelpick_${section}_problem problem;
        ${reads.join("\n")}
        const kernelpick_kernel *kernel = kernelpick_select_${section}(&problem, ${device ? "&target" : "NULL"}, ${usable ? "usable" : "NULL"});
        printf("%d ", kernel ? (int)(kernel - kernelpick_kernels) : -1);
      }
      for (const kernelpick_kernel *kernel = kernelpick_kernels; kernel->name; kernel++) {
        printf("\\n");
        hex(kernel->name);
        for (int at = 0; at < kernel->parameter_count; at++) {
          hex(kernel->parameters[at].name);
          if (kernel->parameters[at].text) hex(kernel->parameters[at].text);
          else printf(" %.17g", kernel->parameters[at].number);
        }
      }
      return 0;
    }\n`,
  );
  const strict = ["-Wall", "-Wextra", "-Werror", "-pedantic"];
  run(folder, "c++", "-std=c++11", ...strict, "-fsyntax-only", "-x", "c++", "main.c");
  run(
    folder,
    "cc",
    "-std=c99",
    ...strict,
    "main.c",
    ...(/\b(log2?|sqrt|pow)\(/.test(header) ? ["-lm"] : []),
  );
  const [positions, ...kernels] = run(folder, "./a.out")
    .split("\n")
    .map((line) => line.trim().split(" "));
  const decode = (word) =>
    word[0] === "x" ? Buffer.from(word.slice(1), "hex").toString() : Number(word);
  return {
    positions: positions.map(Number),
    kernels: kernels.map((words) => {
      const [name, ...rest] = words.map(decode);
      return [name, rest.flatMap((key, at) => (at % 2 === 0 ? [[key, rest[at + 1]]] : []))];
    }),
  };
}

const languages = {
  ts: { file: "selector.mts", run: runTypeScript },
  c: { file: "selector.h", run: runC },
  python: { file: "selector.py", run: runPython },
};

/** Compiles an export strictly and asks it about problems. A position is -1 for no kernel. */
export function runExport(selector, language, job) {
  const folder = scratchFolder();
  const source = exportSelector(selector, language);
  writeFileSync(join(folder, languages[language].file), source);
  writeFileSync(join(folder, "job.json"), JSON.stringify(job));
  return {
    ...languages[language].run(folder, job, source),
    folder,
    run: (...words) => run(folder, ...words),
  };
}
