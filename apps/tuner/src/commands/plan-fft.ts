import {
  encodePlan,
  formatPlan,
  type Plan,
  planFft,
  type RankedPlan,
  rankPlans,
  type Transform,
} from "@kernelpick/fft-planner";
import { Command, Option } from "commander";
import { positiveInteger } from "../arguments.js";
import { printJson, printTable } from "../output.js";
import { UsageError } from "../usage-error.js";

interface Options {
  readonly real?: boolean;
  readonly top?: number;
  readonly threads: number;
  readonly sharedBytes: number;
  readonly type: "f32" | "f64";
  readonly json?: boolean;
}

const examples = `
Examples:
  kernelpick plan-fft 1000 1021 2^20
  kernelpick plan-fft 480x640 --real
  kernelpick plan-fft 4099 --top 10 --shared-bytes 232448`;

export const command: Command = new Command("plan-fft")
  .description("Print how an FFT of each length is computed.")
  .argument("<length...>", "from 1 to 2^27, such as 1000 or 2^20; ROWSxLENGTH for two dimensions")
  .option("--real", "plan for a real signal (r2c and c2r)")
  .option("--top <count>", "also list the best alternatives for a GPU", positiveInteger)
  .option("--threads <count>", "that GPU's most threads per group", positiveInteger, 1024)
  .option("--shared-bytes <bytes>", "its shared memory per group", positiveInteger, 49152)
  .addOption(new Option("--type <type>", "its precision").choices(["f32", "f64"]).default("f32"))
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action((words: string[], options: Options): void => {
    const answers = words.map((word) => {
      const transform = { ...parseExtents(word), real: options.real };
      return { plan: planFft(transform), alternatives: alternativesFor(transform, options) };
    });
    if (options.json) {
      printJson({ plans: answers.map(({ plan, alternatives }) => ({ ...plan, alternatives })) });
    } else {
      for (const { plan, alternatives } of answers) printPlan(plan, alternatives);
    }
  });

function parseExtents(word: string): Transform {
  const extents = word.split(/[x×]/i).map((text) => {
    const [, base, exponent = 1] = /^\s*(\d+)(?:\^(\d+))?\s*$/.exec(text) ?? [];
    return Number(base) ** Number(exponent);
  });
  const [length, rows, ...excess] = extents.toReversed();
  if (length === undefined || excess.length > 0 || extents.some(Number.isNaN)) {
    throw new UsageError(
      `"${word}" is not an FFT length: give a whole number from 1 to 2^27, or ROWSxLENGTH`,
    );
  }
  return { length, rows };
}

function alternativesFor(transform: Transform, options: Options): RankedPlan[] | undefined {
  if (options.top === undefined) return undefined;
  return rankPlans(transform, {
    threadsPerGroup: options.threads,
    sharedBytesPerGroup: options.sharedBytes,
    pointBytes: options.type === "f64" ? 16 : 8,
  }).slice(0, options.top);
}

function printPlan(plan: Plan, alternatives: readonly RankedPlan[] | undefined): void {
  process.stdout.write(`${formatPlan(plan)}\n`);
  if (!alternatives) return;
  printTable(
    ["alternative", "kind", { right: "estimated copies" }],
    alternatives.map((each) => [encodePlan(each.plan), each.plan.kind, each.cost.toFixed(2)]),
  );
}
