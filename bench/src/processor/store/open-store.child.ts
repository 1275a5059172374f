import type { DeviceIdentity, StoreStats } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { rounded } from "../../statistics.js";
import { peakMemoryBytes } from "../machine.js";

export interface Opening {
  readonly answers: {
    readonly stats: StoreStats;
    readonly problems: number;
    readonly found: number;
  };
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

/** Its figures are the whole process's, so that loading the library counts. */
export default async function openAndAnswer(
  path: string,
  device: DeviceIdentity,
  problem: string,
): Promise<Opening> {
  const store = await openSqliteStore(path);
  const answers = {
    stats: await store.stats(),
    problems: (await store.problems({ device })).length,
    found: (await store.find({ device, problem })).length,
  };
  await store.close();
  const { user, system } = process.cpuUsage();
  return {
    answers,
    seconds: rounded(performance.now() / 1e3),
    cpuSeconds: rounded((user + system) / 1e6),
    peakMegabytes: rounded(peakMemoryBytes() / 1e6),
  };
}
