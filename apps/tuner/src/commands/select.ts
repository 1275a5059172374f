import { Command } from "commander";
import { positiveInteger, selectorIn } from "../arguments.js";
import { workloadOptions } from "../read-workloads.js";
import { type Flags, isTensile, tensileOptions } from "../select/options.js";
import { UsageError } from "../usage-error.js";

const examples = `
For a selector learnt from a matrix, the problems are a CSV with the matrix's headings, or text
such as m=64,n=128,dtype=float16.

Any other folder, or a file named *.yaml or *.dat, is read as rocBLAS's or hipBLASLt's Tensile library.
--problems then lists the shapes by call count times flops, with how well each was tuned.

Examples:
  kernelpick select kernelpick-out/selector.json gemm:m=600,n=48,k=256 --explain
  kernelpick select kernelpick-out/selector.json --problems calls.log --top 3 --json
  kernelpick select aldebaran_Cijk_Alik_Bljk_DB.yaml gemm:m=600,n=48,k=256,type=f64,transA=T --explain
  kernelpick select Logic/asm_full/aldebaran --device gfx90a:104 --problems rocblas.log`;

export const command: Command = workloadOptions(
  new Command("select")
    .description("Ask a selector or a Tensile library which kernel to run, and why.")
    .argument(
      "<file>",
      "a selector or tune's output folder, a Tensile file, or a folder of Tensile logic",
    )
    .argument("[problem...]", "problems as text")
    .option("--problems <file>", "a table, log or model of problems, answered in order")
    .option("--top <n>", "how many kernels to rank", positiveInteger, 1)
    .option(
      "--device <name>",
      "one of a selector's devices (default: the first), or for Tensile gfx942 or gfx942:80",
    )
    .option("--explain", "show each step on the way to the kernel"),
)
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (path: string, texts: string[], flags: Flags): Promise<void> => {
    const file = selectorIn(path);
    const words = flags.problems === undefined ? texts : [...texts, flags.problems];
    if (words.length === 0) {
      throw new UsageError("name a problem such as gemm:m=64,n=64,k=64, or give --problems FILE");
    }
    // Each kind of file has its own parsers, which take a while to load.
    if (isTensile(file)) {
      const { selectFromTensile } = await import("../select/tensile.js");
      return selectFromTensile(file, words, flags);
    }
    const { selectFromSelector } = await import("../select/selector.js");
    return selectFromSelector(file, words, flags);
  });

for (const option of tensileOptions) command.addOption(option);
