import { type ExportLanguage, exportSelector } from "@kernelpick/selector";
import { Command, Option } from "commander";
import { note, writeOutput } from "../output.js";
import { readSelector, refuseToOverwrite, within } from "../selector-files.js";

interface Flags {
  readonly to: ExportLanguage;
  readonly out: string;
}

const examples = `
The source needs no library, and opens with a comment on how to call it.

Examples:
  kernelpick export kernelpick-out/selector.json --to ts --out select-kernel.ts
  kernelpick export kernelpick-out/selector.json --to c --out select_kernel.h
  kernelpick export kernelpick-out/selector.json --to python --out select_kernel.py`;

export const command: Command = new Command("export")
  .description("Write a selector as TypeScript, a C header or Python.")
  .argument("<file>", "a selector")
  .addOption(
    new Option("--to <language>", "what to write")
      .choices(["ts", "c", "python"])
      .makeOptionMandatory(),
  )
  .requiredOption("--out <file>", "where to write it")
  .addHelpText("after", examples)
  .action(async (file: string, { to, out }: Flags): Promise<void> => {
    refuseToOverwrite(file, out);
    const selector = await readSelector(file);
    await writeOutput(
      out,
      within(file, () => exportSelector(selector, to)),
    );
    note(`Wrote ${out}.`);
  });
