import { join } from "node:path";
import {
  createSession,
  type ExternalDataReader,
  type Profile,
  type Tensor,
} from "@kernelpick/inference";
import { sampleFeeds, timeRuns } from "@kernelpick/inference/timing";
import { externalDataBeside } from "@kernelpick/shape-inference/node";
import { parseDims } from "@kernelpick/workloads";
import { Command, Option } from "commander";
import { repeated, selectorIn } from "../arguments.js";
import { formatMicros, formatSpeedup, plural } from "../figures.js";
import { backendOption, type DeviceFlags } from "../open-runner.js";
import { note, printJson, printTable, writeOutput } from "../output.js";
import { decodeModelAt, readBytes } from "../read-model.js";
import { formatNpy } from "../run/npy.js";
import { openDevice } from "../run/open-device.js";
import { printProfile } from "../run/print-profile.js";
import { readArrays } from "../run/read-arrays.js";
import { readSelector } from "../selector-files.js";
import { UsageError } from "../usage-error.js";

interface Flags extends Pick<DeviceFlags, "backend"> {
  readonly input?: readonly string[];
  readonly dim?: readonly string[];
  readonly selector?: string;
  readonly against?: "untuned";
  readonly zeroWeights?: boolean;
  readonly out?: string;
  readonly profile?: boolean;
  readonly json?: boolean;
}

interface Written extends Omit<Tensor, "data"> {
  readonly name: string;
  readonly file: string | null;
}

const examples = `
Inputs that are not given are seeded. External data is read from the model's folder.

Examples:
  kernelpick run model.onnx --dim batch_size=1 --dim sequence_length=32 --profile
  kernelpick run model.onnx --input pixels=cat.npy --out results`;

export const command: Command = new Command("run")
  .description("Run an ONNX model, and time it.")
  .argument("<model>", "an ONNX file")
  .option("--input <name=file>", "read an input from a .npy file (repeatable)", repeated)
  .option("--dim <name=value>", "bind a symbol: batch=8, or total=past+seq (repeatable)", repeated)
  .option("--selector <file>", "a selector, or tune's output folder", selectorIn)
  .addOption(
    new Option("--against <peer>", "also time it without the selector").choices(["untuned"]),
  )
  .option(
    "--zero-weights",
    "take external data that is absent as zeros, to time a model without it",
  )
  .addOption(backendOption)
  .option("--out <folder>", "write each output there, as a .npy file")
  .option("--profile", "show where the time goes")
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (path: string, flags: Flags): Promise<void> => {
    if (flags.against && !flags.selector) throw new UsageError("--against needs a --selector");
    const dims = parseDims(flags.dim ?? []);
    const given = await readArrays(flags.input ?? []);
    const selector = flags.selector === undefined ? undefined : await readSelector(flags.selector);
    const bytes = await readBytes(path);
    const model = decodeModelAt(path, bytes);
    const device = await openDevice(flags.backend);
    try {
      const { backend, name, software } = device.info;
      note(`Using ${backend}: ${name}${software ? ", imitated on the CPU" : ""}`);
      const externalData = externalDataOf(path, flags);
      const session = await createSession(device, bytes, { externalData, selector });
      const feeds = sampleFeeds(model, session.inputs, { given, dims, onUnbound });
      const outputs = await writeOutputs(await session.run(feeds), flags.out);
      const untuned = flags.against ? [await createSession(device, bytes, { externalData })] : [];
      const [micros = 0, untunedMicros] = await timeRuns([session, ...untuned], feeds);
      const profile = await session.profile(feeds);
      await Promise.all([session, ...untuned].map((one) => one.release()));
      report(outputs, { micros, untunedMicros }, profile, flags);
    } finally {
      device.dispose();
    }
  });

function onUnbound(symbols: readonly string[]): void {
  note(`Taking ${symbols.join(", ")} as 1; --dim gives other sizes`);
}

function externalDataOf(path: string, { zeroWeights }: Flags): ExternalDataReader {
  const read = externalDataBeside(path);
  return (file, offset, length) => {
    const found = read(file, offset, length);
    return zeroWeights && typeof found === "string" ? new Uint8Array(length) : found;
  };
}

async function writeOutputs(tensors: Record<string, Tensor>, folder?: string): Promise<Written[]> {
  const written: Written[] = [];
  const stems = new Set<string>();
  for (const [name, tensor] of Object.entries(tensors)) {
    // A name comes from the model, and must neither leave the folder nor take another's file.
    let stem = name.replace(/[^\w.-]|^\./g, "_").slice(-200);
    while (stems.has(stem.toLowerCase())) stem += "_";
    stems.add(stem.toLowerCase());
    const file = folder === undefined ? null : join(folder, `${stem}.npy`);
    if (file) await writeOutput(file, formatNpy(tensor));
    written.push({ name, type: tensor.type, dims: tensor.dims, file });
  }
  return written;
}

function report(
  outputs: Written[],
  times: { micros: number; untunedMicros?: number },
  profile: Profile,
  flags: Flags,
): void {
  const { micros, untunedMicros } = times;
  const { steps, peakBytes } = profile;
  const dispatches = steps.reduce((sum, step) => sum + step.dispatches, 0);
  if (flags.json) {
    printJson({ outputs, ...times, dispatches, peakBytes, ...(flags.profile && { steps }) });
    return;
  }
  if (flags.profile) {
    printProfile(profile);
    process.stdout.write("\n");
  }
  printTable(
    ["output", "type", "shape", ...(flags.out === undefined ? [] : ["file"])],
    outputs.map(({ name, type, dims, file }) => [
      name,
      type,
      `[${dims.join(", ")}]`,
      ...(file ? [file] : []),
    ]),
  );
  const work = `${plural(dispatches, "kernel call")} and ${(peakBytes / 1e6).toFixed(1)} MB`;
  process.stdout.write(
    `\nA run takes ${formatMicros(micros / 1000)} ms, with ${work} of device memory.\n`,
  );
  if (untunedMicros === undefined) return;
  const gain = formatSpeedup(untunedMicros, micros);
  process.stdout.write(
    `Untuned it takes ${formatMicros(untunedMicros / 1000)} ms, so the gain is ${gain}.\n`,
  );
}
