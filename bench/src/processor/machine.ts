import { cpus, loadavg } from "node:os";
import { rounded } from "../statistics.js";

export interface Machine {
  readonly cpu: string;
  readonly cores: number;
  /** How many programs were competing for them in the last minute. */
  readonly load: number;
  readonly node: string;
}

export function machine(): Machine {
  const [cpu, load] = [cpus()[0]?.model ?? "unknown", rounded(loadavg()[0] ?? 0)];
  return { cpu, cores: cpus().length, load, node: process.version };
}

export function peakMemoryBytes(): number {
  return 1024 * process.resourceUsage().maxRSS;
}
