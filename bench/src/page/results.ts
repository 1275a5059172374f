import { readdirSync, readFileSync } from "node:fs";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { ComparedRow } from "../comparison.js";
import type { Host } from "../host.js";
import { benchPath } from "../paths.js";

/** The fields that the page reads of any result that has them. */
export interface Result {
  readonly host?: Host;
  readonly device?: Partial<DeviceInfo>;
  readonly peer?: string | null;
  readonly tuningSeconds?: number;
  readonly between?: boolean;
  readonly rows?: readonly Row[];
  readonly otherRows?: readonly Row[];
}

export interface Row extends ComparedRow {
  readonly floorMicros?: number;
  readonly copyMicros?: number;
  readonly peerBestMicros?: number;
  readonly capturedMicros?: number;
  readonly startMillis?: number;
  readonly peerStartMillis?: number;
  readonly slowdowns?: Readonly<Record<string, number>>;
}

/** By the names of their suites. */
export type Results = ReadonlyMap<string, Result>;

export function storedResults(): Results {
  return new Map(
    readdirSync(benchPath("results")).map((file) => [
      file.replace(/\.json$/, ""),
      JSON.parse(readFileSync(benchPath("results", file), "utf8")),
    ]),
  );
}

/** The card or the processor. A browser tells only a card's vendor, so the host's word comes first. */
export function hardwareOf({ host, device }: Result): string {
  if (device?.backend !== "cuda" && device?.backend !== "webgpu") {
    return (host?.processor ?? device?.name ?? "not recorded").replace(/\(R\)| Processor/g, "");
  }
  const card = host?.card ?? device.name ?? "";
  return /[a-z]\d{2,3}\b/i.exec(card)?.[0].toUpperCase() ?? card;
}
