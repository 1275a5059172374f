import { type Inference, inferShapes, type Tensor } from "@kernelpick/shape-inference";
import { parseDims } from "@kernelpick/workloads";
import { Command } from "commander";
import { printJson, printTable, warn } from "../output.js";
import { readInputValues, readModel } from "../read-model.js";

interface Flags {
  readonly dim?: readonly string[];
  readonly values?: string;
  readonly ignoreDeclared?: boolean;
  readonly costs?: boolean;
  readonly json?: boolean;
}

const examples = `
Symbols that are not bound stay in the shapes. Weights are never needed.

Examples:
  kernelpick shapes model.onnx
  kernelpick shapes model.onnx --dim batch_size=1 --dim total=past+seq --json
  kernelpick shapes model.onnx --dim batch_size=1 --dim sequence_length=128 --costs`;

export const command: Command = new Command("shapes")
  .description("Print the type and shape of every tensor in an ONNX model.")
  .argument("<model>", "an ONNX file")
  .option(
    "--dim <name=value>",
    "bind a symbol: batch=8, or total=past+seq (repeatable)",
    (text: string, earlier: string[] = []): string[] => [...earlier, text],
  )
  .option("--values <file>", 'JSON that gives inputs\' values, as in {"k": [5]}')
  .option("--ignore-declared", "do not believe the model about an unknown operator's outputs")
  .option("--costs", "list each node's flops and bytes")
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (path: string, flags: Flags): Promise<void> => {
    const dims = parseDims(flags.dim ?? []);
    const values = flags.values === undefined ? undefined : await readInputValues(flags.values);
    const { ignoreDeclared } = flags;
    const inference = inferShapes(await readModel(path), { dims, values, ignoreDeclared });
    inference.warnings.forEach(warn);
    if (flags.json) printJson(toDocument(inference, flags));
    else if (flags.costs) printCosts(inference);
    else printShapes(inference);
  });

function toRecord({ dtype, shape, sequence }: Tensor): object {
  const items = sequence && { sequence: sequence.items?.map(toRecord) ?? null };
  return { dtype: dtype ?? null, shape: shape ?? null, ...items };
}

function toDocument(inference: Inference, flags: Flags): object {
  const { tensors, freshSymbols, warnings } = inference;
  return {
    tensors: Object.fromEntries([...tensors].map(([name, tensor]) => [name, toRecord(tensor)])),
    freshSymbols: Object.fromEntries(freshSymbols),
    warnings,
    nodes: flags.costs
      ? inference.nodes.map((node) => ({
          name: node.name,
          operator: node.operator,
          runs: node.runs,
          flops: node.flops() ?? null,
          bytes: node.bytes() ?? null,
        }))
      : undefined,
  };
}

function describeShape({ shape, sequence }: Tensor): string {
  if (sequence)
    return `a sequence of ${sequence.items?.length ?? sequence.length ?? "some"} tensors`;
  return shape ? `[${shape.join(", ")}]` : "?";
}

function printShapes({ tensors }: Inference): void {
  printTable(
    ["tensor", "type", "shape"],
    [...tensors].map(([name, tensor]) => [name, tensor.dtype ?? "?", describeShape(tensor)]),
  );
}

function printCosts({ nodes }: Inference): void {
  printTable(
    ["node", "operator", { right: "runs" }, "flops", "bytes"],
    nodes.map((node) => [
      node.name,
      node.operator,
      `${node.runs}`,
      `${node.flops() ?? "?"}`,
      `${node.bytes() ?? "?"}`,
    ]),
  );
}
