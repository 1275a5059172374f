import {
  formatSelector,
  type LearnOptions,
  type LearntSelector,
  learnSelector,
  readTimingMatrix,
  type Score,
  scoreSelector,
} from "@kernelpick/selector";
import { Command, Option } from "commander";
import { positiveInteger, wholeNumber } from "../arguments.js";
import { printJson, printTable, writeOutput } from "../output.js";
import { refuseToOverwrite } from "../overwriting.js";
import { readMatrix } from "../read-matrix.js";
import { within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";

interface Flags extends LearnOptions {
  readonly store?: string;
  readonly matrix?: string;
  readonly kernels?: readonly string[];
  readonly out: string;
  readonly json?: boolean;
}

/** `test` scores a matrix's rows that are not marked train. */
type Outcome = LearntSelector & { readonly test?: Score | null };

const examples = `
A matrix is a CSV, gzipped or not, with a row for each problem. A column headed t:NAME holds that
kernel's times, blank or inf where it does not apply; the other columns describe the problem. With
a split column, only the rows marked train are learnt from, and the rest are scored.

Examples:
  kernelpick learn --store kernelpick-out/store.db --out selector.json --max-kernels 8
  kernelpick learn --matrix timings.csv --out selector.json --max-leaves 64`;

export const command: Command = new Command("learn")
  .description("Make a selector from stored trials, or from a matrix of timings.")
  .addOption(new Option("--store <file>", "a file of trials").conflicts("matrix"))
  .option("--matrix <csv>", "a matrix of timings")
  .option(
    "--kernels <file>",
    "the module of your own kernel, whose trials are in the store (repeatable)",
    (file: string, earlier: readonly string[] = []) => [...earlier, file],
  )
  .requiredOption("--out <file>", "where to write the selector")
  .option("--max-leaves <n>", "the most leaves in a tree", positiveInteger, 256)
  .option("--max-kernels <n>", "the most kernels in a tree, besides last resorts", positiveInteger)
  .option("--seed <n>", "the same seed gives the same selector", wholeNumber, 1)
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (flags: Flags): Promise<void> => {
    const source = flags.matrix ?? flags.store;
    if (source === undefined) throw new UsageError("give --store FILE or --matrix CSV");
    await refuseToOverwrite(flags.out, [source, ...(flags.kernels ?? [])], "selector");
    const learn = flags.matrix === undefined ? learnFromStore : learnFromMatrix;
    const outcome = await learn(source, flags);
    await writeOutput(flags.out, formatSelector(outcome.selector));
    const { leaves, kernels, heldOutEfficiency, test, portfolio, defaults } = outcome;
    if (flags.json) printJson({ leaves, kernels, heldOutEfficiency, test, portfolio, defaults });
    else printOutcome(outcome, flags.out);
  });

async function learnFromMatrix(path: string, options: LearnOptions): Promise<Outcome> {
  const records = await readMatrix(path);
  const { train, test } = within(path, () => readTimingMatrix(records));
  const learnt = learnSelector([train], options);
  return { ...learnt, test: scoreSelector(learnt.selector, test) };
}

async function learnFromStore(path: string, options: Flags): Promise<Outcome> {
  const [{ correcting, timingTables }, { withStore }, { importOwnKernels, warnOfLeftOut }] =
    await Promise.all([
      import("@kernelpick/autotune"),
      import("../open-store.js"),
      import("../own-kernels.js"),
    ]);
  const trials = await withStore(path, { create: false }, (store) => store.find());
  const own = await importOwnKernels(options.kernels ?? []);
  const tables = timingTables(trials, own);
  if (tables.length === 0 && trials.length > 0) {
    throw new UsageError(
      `${path} holds only trials of changed or unknown kernels; tune again, or name your own with --kernels`,
    );
  }
  warnOfLeftOut(
    trials,
    tables.map(({ op }) => op),
    "with --kernels",
  );
  const refine = correcting(tables, { ...options, ...own });
  return within(path, () => learnSelector(tables, { ...options, refine }));
}

function percent(efficiency: number | null): string {
  return efficiency === null
    ? "unknown, as there is but one shape"
    : `${(100 * efficiency).toFixed(1)}%`;
}

function printOutcome(outcome: Outcome, path: string): void {
  const { leaves, kernels, heldOutEfficiency, test, portfolio, defaults } = outcome;
  const shown = portfolio.filter(
    (step, at) => Number.isInteger(Math.log2(step.kernels)) || at === portfolio.length - 1,
  );
  if (shown.length > 0) {
    printTable(
      [{ right: "kernels" }, { right: "efficiency of a perfect choice" }],
      shown.map((step) => [step.kernels, percent(step.efficiency)]),
    );
    process.stdout.write("\n");
  }
  if (defaults.length > 0) {
    printTable(
      ["shared tree", "operation", "on", { right: "efficiency" }],
      defaults.map(({ tree, op, device, efficiency }) => [tree, op, device, percent(efficiency)]),
    );
    process.stdout.write("\n");
  }
  const lines = [
    `Wrote ${path}. Leaves: ${leaves}. Kernels: ${kernels}.`,
    `Efficiency on held-out shapes: ${percent(heldOutEfficiency)}.`,
    ...(test
      ? [
          `On the test rows: ${percent(test.efficiency)}, 5th percentile ${percent(test.fifthPercentile)}.`,
        ]
      : []),
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
}
