import { spawnSync } from "node:child_process";
import { cpus } from "node:os";

/** The machine that a result was measured on. */
export interface Host {
  readonly processor: string;
  /** Its first NVIDIA card, whose model a browser does not tell. */
  readonly card?: string;
}

export function describeHost(): Host {
  const query = ["--query-gpu=name", "--format=csv,noheader", "--id=0"];
  const { status, stdout } = spawnSync("nvidia-smi", query, { encoding: "utf8" });
  return { processor: cpus()[0]?.model ?? "unknown", ...(status === 0 && { card: stdout.trim() }) };
}
