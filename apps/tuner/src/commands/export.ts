import { basename, extname, resolve } from "node:path";
import { type ExportLanguage, exportSelector, type GenerateKernel } from "@kernelpick/selector";
import { Command, Option } from "commander";
import { repeated, selectorIn } from "../arguments.js";
import { note, writeOutput } from "../output.js";
import { refuseToOverwrite } from "../overwriting.js";
import { readSelector, within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";

interface Flags {
  readonly to?: ExportLanguage | "torch";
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
  kernelpick export kernelpick-out/selector.json --with-kernels --out tuned.py
  kernelpick export kernelpick-out/selector.json --to torch --out tuned`;

export const command: Command = new Command("export")
  .description("Write a selector as TypeScript, a C header, Python, or a package for PyTorch.")
  .argument("<file>", "a selector, or tune's output folder")
  .addOption(
    new Option("--to <language>", "what to write (default: by the ending of --out)").choices([
      ...Object.keys(endings),
      "torch",
    ]),
  )
  .requiredOption("--out <file>", "where to write it; for torch, a folder")
  .option("--with-kernels", "add the kernels and a launcher: WebGPU for ts, CUDA for c and python")
  .option("--kernels <file>", "the module of a kernel of your own (repeatable)", repeated)
  .addHelpText("after", examples)
  .action(async (path: string, { out, ...flags }: Flags): Promise<void> => {
    const [file, to] = [selectorIn(path), flags.to ?? languageOf(out)];
    await refuseToOverwrite(out, [file, ...(flags.kernels ?? [])]);
    const selector = await readSelector(file);
    if (to === "torch") {
      const { writeTorchPackage } = await import("../export/torch-package.js");
      await writeTorchPackage(out, selector, file);
      return note(`Wrote ${out}. With it on Python's path: import ${basename(resolve(out))}`);
    }
    const withKernels = flags.withKernels ? await generatorFor(flags.kernels ?? []) : undefined;
    const whole = withKernels
      ? (await import("../export/packing.js")).withPackingKernels(selector)
      : selector;
    await writeOutput(
      out,
      within(file, () => exportSelector(whole, to, { withKernels })),
    );
    note(`Wrote ${out}.`);
  });

function languageOf(out: string): ExportLanguage {
  const languages = Object.keys(endings) as ExportLanguage[];
  const language = languages.find((each) => endings[each].includes(extname(out).toLowerCase()));
  if (language) return language;
  throw new UsageError(
    `${out} does not tell the language; add --to ${languages.join(" or ")} or torch`,
  );
}

async function generatorFor(modules: readonly string[]): Promise<GenerateKernel> {
  const [{ generatorOf }, { importOwnKernels }] = await Promise.all([
    import("../export/generator.js"),
    import("../own-kernels.js"),
  ]);
  return generatorOf((await importOwnKernels(modules)).families);
}
