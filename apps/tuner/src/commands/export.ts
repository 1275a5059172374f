import { extname } from "node:path";
import { type ExportLanguage, exportSelector, type GenerateKernel } from "@kernelpick/selector";
import { Command, Option } from "commander";
import { repeated } from "../arguments.js";
import { note, writeOutput } from "../output.js";
import { refuseToOverwrite } from "../overwriting.js";
import { selectorIn } from "../select/options.js";
import { readSelector, within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";

interface Flags {
  readonly to?: ExportLanguage;
  readonly out: string;
  readonly withKernels?: boolean;
  readonly kernels?: readonly string[];
}

const endings: Readonly<Record<ExportLanguage, readonly string[]>> = {
  ts: [".ts", ".mts", ".cts"],
  c: [".h", ".hpp", ".cuh", ".c", ".cpp", ".cu"],
  python: [".py"],
};

const examples = `
The source needs no library, and opens with a comment on how to call it.

Examples:
  kernelpick export kernelpick-out/selector.json --out select-kernel.ts
  kernelpick export kernelpick-out/selector.json --out select_kernel.h
  kernelpick export kernelpick-out/selector.json --with-kernels --out tuned.py`;

export const command: Command = new Command("export")
  .description("Write a selector as TypeScript, a C header or Python.")
  .argument("<file>", "a selector, or tune's output folder")
  .addOption(
    new Option("--to <language>", "what to write (default: by the ending of --out)").choices(
      Object.keys(endings),
    ),
  )
  .requiredOption("--out <file>", "where to write it")
  .option("--with-kernels", "add the kernels and a launcher: WebGPU for ts, CUDA for c and python")
  .option("--kernels <file>", "the module of a kernel of your own (repeatable)", repeated)
  .addHelpText("after", examples)
  .action(async (path: string, { out, ...flags }: Flags): Promise<void> => {
    const [file, to] = [selectorIn(path), flags.to ?? languageOf(out)];
    await refuseToOverwrite(out, [file, ...(flags.kernels ?? [])]);
    const selector = await readSelector(file);
    const withKernels = flags.withKernels ? await generatorFor(flags.kernels ?? []) : undefined;
    await writeOutput(
      out,
      within(file, () => exportSelector(selector, to, { withKernels })),
    );
    note(`Wrote ${out}.`);
  });

function languageOf(out: string): ExportLanguage {
  const languages = Object.keys(endings) as ExportLanguage[];
  const language = languages.find((each) => endings[each].includes(extname(out).toLowerCase()));
  if (language) return language;
  throw new UsageError(`${out} does not tell the language; add --to ${languages.join(" or ")}`);
}

async function generatorFor(modules: readonly string[]): Promise<GenerateKernel> {
  const [{ resolveKernel }, { importOwnKernels }] = await Promise.all([
    import("@kernelpick/kernels"),
    import("../own-kernels.js"),
  ]);
  const { families } = await importOwnKernels(modules);
  return ({ name, family: op, variant = "", parameters = {}, vendor }) => {
    if (vendor) return undefined;
    const family = families.find((candidate) => candidate.name === op);
    if (!family) throw new UsageError(`cannot generate ${name}; name its module with --kernels`);
    return resolveKernel(family, { variant, parameters });
  };
}
