import { spawnSync } from "node:child_process";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { builtInSchemas } from "@kernelpick/problem-key";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type OpenPeer, type Peer, readFloats } from "../src/kernels/peer.js";
import { runRace } from "../src/kernels/race.js";
import { familyOf, untunedKernel } from "../src/kernels/workload.js";
import { python } from "../src/paths.js";
import { hostPeer } from "../src/peers/host-peer.js";
import { pytorch } from "../src/peers/pytorch.js";

const device = await openWasmDevice();
afterAll(() => device.dispose());

function entryFor(text: string) {
  const problem = builtInSchemas.parse(text);
  return {
    device,
    problem,
    family: familyOf(problem),
    kernel: untunedKernel(problem, device.info),
  };
}

const timing = { cache: "warm", rounds: 3, sampleMicros: 200 } as const;
const [m, n, k] = [5, 3, 7];
const product = entryFor(`gemm:m=${m},n=${n},k=${k}`);

async function raceAgainst(...libraries: Peer[]) {
  const peers = await Promise.all(libraries.map((peer) => peer.open([product.problem])));
  return runRace(product, { peers }, timing);
}

function plainProduct(
  name: string,
  spoil = (c: Float32Array): Record<string, Float32Array> => ({ c }),
) {
  return hostPeer([], async () => ({
    name,
    async load(race) {
      const [a, b] = [await readFloats(race, "a"), await readFloats(race, "b")];
      const call = () =>
        Float32Array.from({ length: m * n }, (_, at) => {
          const [row, column] = [at % m, Math.floor(at / m)];
          let sum = 0;
          for (let step = 0; step < k; step++) sum += a[step * m + row] * b[column * k + step];
          return sum;
        });
      return { call, read: async () => spoil(call()) };
    },
  }));
}

test("every right peer is timed, and the fastest is the row's", async () => {
  const row = await raceAgainst(plainProduct("one"), plainProduct("another"));
  expect(row.peers?.map(({ name }) => name)).toEqual(["one", "another"]);
  expect(row.peerMicros).toBe(Math.min(...row.peers.map(({ micros }) => micros)));
  expect(row.micros).toBeGreaterThan(0);
  expect(row.peerRelativeError).toBeLessThan(1e-6);
});

test.each([
  ["one wrong element", (c) => ({ c: c.with(7, c[7] + 0.01) })],
  ["a NaN", (c) => ({ c: c.with(0, Number.NaN) })],
  ["a result cut short", (c) => ({ c: c.subarray(0, -1) })],
  ["another layout", (c) => ({ c: c.toReversed() })],
  ["no result", () => ({})],
])("a peer with %s is caught", async (_, spoil) => {
  await expect(raceAgainst(plainProduct("sloppy", spoil))).rejects.toThrow(
    /^sloppy (is off|gave no)/,
  );
});

test("a problem that no peer takes is no win", async () => {
  const idle: Peer = { open: async () => ({ enter: async () => [] }) };
  await expect(raceAgainst(idle)).rejects.toThrow("no peer takes this problem");
});

test("our own kernel is verified too", async () => {
  const kernel = { ...product.kernel, launches: [] };
  await expect(runRace({ ...product, kernel }, { peers: [] }, timing)).rejects.toThrow("is wrong");
});

test("a copy is timed beside the race, and is no peer", async () => {
  const row = await runRace(entryFor("fft:n=64"), { peers: [], withCopy: true }, timing);
  expect(row.copyMicros).toBeGreaterThan(0);
  expect(row.peerMicros).toBeUndefined();
});

const findTorch = "import importlib.util as u, sys; sys.exit(not u.find_spec('torch'))";
const lacksTorch = spawnSync(python, ["-c", findTorch]).status !== 0 && !process.env.CI;

describe.skipIf(lacksTorch)("PyTorch on the processor", () => {
  let peer: OpenPeer;
  beforeAll(async () => {
    peer = await pytorch.open([]);
  });
  afterAll(() => peer.close?.());

  test.each([
    "softmax:rows=3,n=70,log=true",
    "norm:rows=3,n=70,kind=rms,scale=true",
    "norm:rows=3,n=70,kind=layer,scale=true,bias=true",
    "attention:batch=2,heads=4,kvHeads=2,queries=9,keys=9,headSize=8,causal=true,layout=tokens",
    "conv:channels=4,height=7,width=6,filters=6,kernel=3,pad=1,groups=2,bias=true,layout=nhwc",
    "conv:channels=3,height=7,width=6,filters=10,kernel=3,stride=2,padBottom=1,weightLayout=packed",
  ])("agrees with the reference on %s", async (text) => {
    const row = await runRace(entryFor(text), { peers: [peer] }, timing);
    expect(row.peerRelativeError).toBeLessThan(1e-5);
  });

  test("is caught when it solves another problem, and names one that it cannot", async () => {
    const entry = entryFor("topk:rows=3,n=200,k=5");
    const row = await runRace(entry, { peers: [peer] }, timing);
    expect(row).toMatchObject({
      peer: expect.stringMatching(/^torch.topk \d/),
      peerRelativeError: 0,
    });
    expect(row.peerMicros).toBeGreaterThan(0);

    const problem = { ...entry.problem, largest: false };
    const misled = { enter: (race) => peer.enter({ ...race, problem }) };
    await expect(runRace(entry, { peers: [misled] }, timing)).rejects.toThrow(
      /^torch.topk .* is off/,
    );
    await expect(runRace(product, { peers: [peer] }, timing)).rejects.toThrow(
      "no peer takes this problem",
    );
  });
});
