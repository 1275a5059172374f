import type { DeviceIdentity, Trial, TrialStore } from "@kernelpick/kernel-cache-nearest";

export const device: DeviceIdentity = {
  backend: "cuda",
  name: "Test GPU",
  vendor: "nvidia",
  architecture: "sm_90",
  driver: "12.8",
  compiler: "nvrtc 12.8",
  details: { computeUnits: 132, features: ["mma"], limits: { threadsPerGroup: 1024 } },
};

export const problem = "gemm:m=64,n=64,k=64";

export function trial(id: string | number, changes: Partial<Trial> = {}): Trial {
  return {
    id: String(id),
    at: "2026-01-02T03:04:05.000Z",
    device,
    problem,
    kernel: { name: "tiled_64", family: "gemm", variant: "tiled", parameters: { tile: 64 } },
    sourceHash: "a1",
    cache: "cold",
    stage: "search",
    outcome: { status: "measured", samplesMicros: [10.5, 11, 10.25], relativeError: 1e-7 },
    ...changes,
  };
}

export const trials = (count: number) => Array.from({ length: count }, (_, id) => trial(id));

/** What the files in `fixtures` hold, oldest first. Like them, it never changes. */
export const fixtureTrials = [
  trial("first"),
  trial("second", {
    at: "2026-01-03T00:00:00Z",
    device: { ...device, name: "Grafikkarte für Tests™", driver: "13.0" },
    problem: "fft:n=1000",
    kernel: {
      name: "radix_8",
      family: "fft",
      variant: "stockham",
      parameters: { radix: 8, order: "rows", padded: true },
    },
    cache: "warm",
    stage: "final",
  }),
  trial("third", {
    at: "2026-01-04T00:00:00+01:00",
    outcome: { status: "compile-failed", reason: 'line 3:\n\t"x" is undefined' },
  }),
];

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function ids(store: TrialStore, query?: Parameters<TrialStore["find"]>[0]) {
  return (await store.find(query)).map(({ id }) => id);
}
