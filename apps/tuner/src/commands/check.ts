import type { Family } from "@kernelpick/kernels";
import { Command, InvalidArgumentError } from "commander";
import { repeated } from "../arguments.js";
import { compileAll, configurationsOf, type Failure } from "../check/compile-all.js";
import { openCompilers } from "../check/compilers.js";
import { plural } from "../figures.js";
import { printJson, printLines } from "../output.js";
import { readAssignment } from "../own-kernels.js";
import { UsageError } from "../usage-error.js";

interface Flags {
  readonly arch?: readonly string[];
  readonly json?: boolean;
}

interface Outcome {
  /** An architecture of CUDA's, or else the language. */
  readonly target: string;
  readonly configurations: number;
  readonly failures: readonly Failure[];
}

const defaultArchitecture = "sm_90";
const mostLogsShown = 3;

const examples = `
No GPU is needed, and nothing is run. CUDA needs NVRTC. The exit code is 1 if any configuration fails.

Examples:
  kernelpick check softmax.tune.mjs
  kernelpick check stencil.tune.mjs --arch sm_80 --arch sm_120`;

export const command: Command = new Command("check")
  .description("Compile every configuration of a kernel of your own.")
  .argument("<module>", "a .mjs module whose default export comes from defineKernel")
  .argument("[workload...]", "problems to take in place of the module's own")
  .option(
    "--arch <name>",
    `the CUDA architecture to compile for (repeatable; default: ${defaultArchitecture})`,
    (text: string, earlier?: string[]) => repeated(architecture(text), earlier),
  )
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (path: string, others: string[], flags: Flags): Promise<void> => {
    const { modules, families, workload } = await readAssignment([path, ...others], {});
    if (modules[0] !== path) throw new UsageError(`${path} is not a .mjs or .js module`);
    const family = families[0] as Family;
    const problems = workload.entries
      .map(({ problem }) => problem)
      .filter(({ op }) => op === family.name);
    const refusal = problems.map((problem) => family.refusal(problem)).find(Boolean);
    if (refusal) throw new UsageError(refusal);

    const outcomes: Outcome[] = [];
    for (const language of new Set(family.variants.map((variant) => variant.language))) {
      for (const compiler of await openCompilers(language, flags.arch ?? [defaultArchitecture])) {
        const choices = configurationsOf(family, problems, compiler.info);
        const failures = await compileAll(family, choices, compiler).finally(() =>
          compiler.dispose(),
        );
        const target = language === "cuda" ? compiler.info.architecture : language;
        outcomes.push({ target, configurations: choices.size, failures });
      }
    }
    if (outcomes.every(({ configurations }) => configurations === 0)) {
      throw new UsageError(`no configuration of ${family.name} suits any of its problems`);
    }
    if (flags.json) printJson({ targets: outcomes });
    else printLines(outcomes.flatMap(describe));
    if (outcomes.some(({ failures }) => failures.length > 0)) process.exitCode = 1;
  });

function architecture(text: string): string {
  if (/^sm_\d{2,3}$/.test(text)) return text;
  throw new InvalidArgumentError("Expected a name such as sm_90.");
}

/** Configurations mostly fail alike, so each distinct log is shown once. */
function describe({ target, configurations, failures }: Outcome): string[] {
  const total = plural(configurations, "configuration");
  if (failures.length === 0) return [`${target}: ${total} compiled.`];
  const logs = [...new Set(failures.map(({ log }) => log))];
  return [
    `${target}: ${failures.length} of ${total} failed.`,
    ...logs.slice(0, mostLogsShown).flatMap((log) => {
      const [first, ...alike] = failures.filter((failure) => failure.log === log);
      const others = alike.length > 0 ? `, and ${plural(alike.length, "other")}` : "";
      return ["", `${first?.kernel}${others}:`, ...log.split("\n").map((line) => `  ${line}`)];
    }),
    ...(logs.length > mostLogsShown ? ["", "--json lists the other failures."] : []),
  ];
}
