import { convSchema } from "@kernelpick/problem-key";
import { excerpt, WorkloadError } from "../workload-error.js";
import { endsInBackslash, parseFlags } from "./command-line.js";
import type { Call, LogFormat } from "./log-format.js";

/** The library puts a label before each command that it logs. A script has none. */
const command = /(?:\[(\w{1,80})\] \S{0,200})?MIOpenDriver(?:\.exe)?["']?\s+(\w+)\s+[-\\]/;

const types: ReadonlyMap<string, string> = new Map([
  ["conv", "f32"],
  ["convfp16", "f16"],
  ["convbfp16", "bf16"],
]);

/** For each of our fields, the driver's long and short flag, and its default. */
const settings = {
  batch: ["batchsize", "n", "100"],
  channels: ["in_channels", "c", "3"],
  height: ["in_h", "H", "32"],
  width: ["in_w", "W", "32"],
  filters: ["out_channels", "k", "32"],
  kernel: ["fil_h", "y", "3"],
  kernelWidth: ["fil_w", "x", "3"],
  stride: ["conv_stride_h", "u", "1"],
  strideWidth: ["conv_stride_w", "v", "1"],
  dilation: ["dilation_h", "l", "1"],
  dilationWidth: ["dilation_w", "j", "1"],
  pad: ["pad_h", "p", "0"],
  padLeft: ["pad_w", "q", "0"],
  outputPad: ["trans_output_pad_h", "Y", "0"],
  outputPadWidth: ["trans_output_pad_w", "X", "0"],
  groups: ["group_count", "g", "1"],
  bias: ["bias", "b", "0"],
  layout: ["in_layout", "I", "NCHW"],
  outputLayout: ["out_layout", "O", "NCHW"],
  weightLayout: ["fil_layout", "f", "NCHW"],
} as const;

const longNames: ReadonlyMap<string, string> = new Map([
  ...Object.values(settings).map(([long, short]) => [short, long] as const),
  ...Object.entries({ F: "forw", m: "mode", z: "pad_mode", _: "spatial_dim" }),
]);

/** The bits of `--forw`, which runs all three when it is 0. */
const directions = { forward: 1, data: 2, weights: 4 };

function readCommand(text: string): Call[] {
  const [, label, routine = ""] = command.exec(text) ?? [];
  // Looking for an algorithm is logged as well, but it is no call of the program's.
  if (label?.includes("Find")) return [];
  const skip = (skipped: string): Call => ({ skipped, count: 1 });
  if (!routine.startsWith("conv")) return [skip(`MIOpen's ${routine}, which is no convolution`)];
  const flags = parseFlags(text.slice(text.indexOf("MIOpenDriver")), longNames);
  const get = (name: string): string | undefined => flags.get(name)?.at(-1);
  // It is the last flag that counts, so a logged line without it was cut short.
  if (label && !get("forw")) throw new WorkloadError("the command has no value for -F");
  const given = get("forw") ?? "0";
  if (!/^[0-7]$/.test(given)) throw new WorkloadError(`-F must be 0 to 7, not ${excerpt(given)}`);
  const mask = Number(given) || 7;
  return [
    ...(mask & directions.forward ? [forwardCall(routine, get, label !== undefined)] : []),
    ...(mask & directions.data ? [skip("a backward convolution, for the data")] : []),
    ...(mask & directions.weights ? [skip("a backward convolution, for the weights")] : []),
  ];
}

function forwardCall(
  routine: string,
  get: (name: string) => string | undefined,
  isLogged: boolean,
): Call {
  const fields: Record<string, string | number | boolean> = Object.fromEntries(
    Object.entries(settings).map(([field, [long, , usual]]) => [field, get(long) ?? usual]),
  );
  const type = types.get(routine);
  const [mode, padding] = [get("mode") ?? "conv", get("pad_mode") ?? "default"];
  const layout = [fields.layout, fields.outputLayout, fields.weightLayout].find(
    (each) => !/^N(CHW|HWC)$/i.test(String(each)),
  );
  const obstacle =
    (!type && `the type of ${routine}`) ||
    ((get("spatial_dim") ?? "2") !== "2" && "three dimensions") ||
    (layout !== undefined && `the layout ${excerpt(String(layout))}`) ||
    (padding !== "default" && `the padding mode ${excerpt(padding)}`);
  if (obstacle)
    return { skipped: `a convolution with ${obstacle}, which no problem can describe`, count: 1 };
  if (mode !== "conv" && mode !== "trans")
    throw new WorkloadError(`-m must be conv or trans, not ${excerpt(mode)}`);
  const transposed = mode === "trans";
  // The library logs the second extent of transposed weights, which is the filters of one group.
  if (transposed && isLogged) fields.filters = Number(fields.filters) * Number(fields.groups);
  return { problem: convSchema.make({ ...fields, type, transposed }), count: 1 };
}

/** `MIOPEN_ENABLE_LOGGING_CMD=1`, and shell scripts of `MIOpenDriver` commands. */
export const miopenLog: LogFormat = {
  name: "MIOpen log",
  recognises: (line: string): boolean => line.includes("MIOpenDriver") && command.test(line),
  continues: endsInBackslash,
  essence: (record: string): string => record.slice(record.search(command)),
  outline: (essence: string) => ({
    routine: command.exec(essence)?.[2],
    parts: [...parseFlags(essence.slice(essence.indexOf("MIOpenDriver")), longNames).keys()],
  }),
  read: readCommand,
};
