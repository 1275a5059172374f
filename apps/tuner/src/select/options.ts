import { statSync } from "node:fs";
import { Option } from "commander";
import { repeated } from "../arguments.js";
import type { WorkloadFlags } from "../read-workloads.js";

export interface Flags extends WorkloadFlags {
  readonly problems?: string;
  readonly top: number;
  readonly device?: string;
  readonly metric?: string;
  readonly distance?: string;
  readonly call?: readonly string[];
  readonly all?: boolean;
  readonly explain?: boolean;
  readonly json?: boolean;
}

export const tensileOptions: readonly Option[] = [
  new Option(
    "--metric <name>",
    "DeviceEfficiency, CUEfficiency, Auto, ExperimentalDTree or ExperimentalGrid",
  ),
  new Option(
    "--distance <name>",
    "for every table: Euclidean, Manhattan, Ratio, JSD, Random, Equality or GridBased",
  ),
  new Option(
    "--call <setting=value>",
    "what else the caller asks for, such as deterministic=true (repeatable)",
  ).argParser(repeated),
  new Option("--all", "also list every solution that can solve the problem"),
].map((option) => option.helpGroup("For Tensile libraries:"));

export function isTensile(path: string): boolean {
  if (/\.(ya?ml|dat)(\.gz)?$/i.test(path)) return true;
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a selector names the fault.
    return false;
  }
}
