import "fake-indexeddb/auto";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import {
  explainMiss,
  exportTrials,
  memoryStore,
  StoreError,
  type Trial,
} from "@kernelpick/kernel-cache-nearest";
import { openIndexedDbStore } from "@kernelpick/kernel-cache-nearest/indexeddb";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { collect, device, fixtureTrials, ids, problem, trial, trials } from "./trials.js";

const openers = {
  memory: async () => memoryStore(),
  sqlite: () => openSqliteStore(join(scratchFolder(), "store.db")),
  indexeddb: () => openIndexedDbStore(randomUUID()),
};

describe.each(Object.entries(openers))("the %s store", (_, open) => {
  async function storeOf(...contents: Trial[]) {
    const store = await open();
    onTestFinished(() => store.close());
    await store.add(contents);
    return store;
  }
  const otherDriver = { ...device, driver: "13.0" };

  test("starts empty", async () => {
    const store = await storeOf();
    expect(await store.stats()).toEqual({ trials: 0, problems: 0, devices: 0 });
    const lists = [store.find(), store.problems(), store.devices(), collect(store.batches())];
    expect(await Promise.all(lists)).toEqual([[], [], [], []]);
  });

  test("gives trials back whole, by their time in any zone and then by id", async () => {
    const early = trial("z", { at: "2026-01-02T04:00:00+02:00" });
    const store = await storeOf(...fixtureTrials.toReversed(), early, trial("a"));
    expect(await store.find()).toEqual([early, trial("a"), ...fixtureTrials]);
  });

  test("keeps users' text as text", async () => {
    const text = `'); DROP TABLE trials; -- "%_\\ é 🙂`;
    const odd = trial(text, {
      problem: text,
      device: { ...device, name: `${text}\0\ud800` },
      kernel: { name: text, family: text, variant: text, parameters: { [text]: text } },
      outcome: { status: "crashed", reason: `${text}\0\ud800\n` },
    });
    const store = await storeOf(odd, trial("007"), trial("7"));
    expect(await store.find({ problem: text, family: text, device: odd.device })).toEqual([odd]);
    expect(await store.problems()).toEqual([text, problem]);
    expect(await store.remove([text, "007"])).toBe(2);
    expect(await ids(store)).toEqual(["7"]);
  });

  test("answers only from the device, problem, family and cache mode asked for", async () => {
    const store = await storeOf(
      trial("a"),
      trial("b", { device: otherDriver }),
      trial("c", { problem: `${problem},bias=true` }),
      trial("d", { cache: "warm" }),
      trial("e", { kernel: { ...trial("e").kernel, family: "own" } }),
    );
    expect(await ids(store, { device, problem, family: "gemm", cache: "cold" })).toEqual(["a"]);
    expect(await ids(store, { device: otherDriver })).toEqual(["b"]);
    expect(await ids(store, { problem })).toEqual(["a", "b", "d", "e"]);
    expect(await ids(store, { cache: "warm" })).toEqual(["d"]);
    expect(await ids(store, { family: "own" })).toEqual(["e"]);
    expect(await ids(store, { problem: "" })).toEqual([]);
    expect(await store.problems({ device })).toEqual([problem, `${problem},bias=true`]);
    expect(await store.problems({ device: otherDriver, problem })).toEqual([problem]);
    expect(await store.problems({ device: otherDriver, cache: "warm" })).toEqual([]);
    expect(await store.stats()).toEqual({ trials: 5, problems: 2, devices: 2 });
  });

  test("keeps trials that were timed between foreign kernels apart", async () => {
    const between = trial("b", { between: true });
    const store = await storeOf(trial("a"), between, trial("c", { between: false }));
    expect(await store.find({ between: true })).toEqual([between]);
    expect(await ids(store, { between: false })).toEqual(["a", "c"]);
    expect(await ids(store, { problem })).toEqual(["a", "b", "c"]);
    await store.remove(["b"]);
    expect((await explainMiss(store, { device, problem, between: true }))?.message).toBe(
      'the stored trials differ in between ("false" then, "true" now)',
    );
  });

  test("does not tell devices apart by their details", async () => {
    const { details: _, ...bare } = device;
    const store = await storeOf(trial("a"), trial("b", { device: bare }));
    expect(await store.find({ device: bare })).toEqual([trial("a"), trial("b", { device: bare })]);
    expect(await store.devices()).toEqual([device]);
    expect((await store.stats()).devices).toBe(1);
  });

  test("passes over a known id, and reports it when the trial differs", async () => {
    const withParameters = (parameters: Record<string, number>) =>
      trial("p", { kernel: { ...trial("p").kernel, parameters } });
    const store = await storeOf(trial("a"), withParameters({ x: 1, y: 2 }));
    const again = [trial("a"), trial("b"), trial("b"), withParameters({ y: 2, x: 1 })];
    expect(await store.add(again)).toEqual({ added: 1, conflicts: [] });
    const impostor = trial("a", { problem: "fft:n=8" });
    expect(await store.add([impostor])).toEqual({ added: 0, conflicts: ["a"] });
    expect(await store.problems()).toEqual([problem]);
  });

  test.each([
    ["id", { id: "" }],
    ["at", { at: "yesterday" }],
    ["samplesMicros", { outcome: { status: "measured", samplesMicros: [], relativeError: 0 } }],
    ["samplesMicros", { outcome: { status: "measured", samplesMicros: [NaN], relativeError: 0 } }],
    ["samplesMicros", { outcome: { status: "measured", samplesMicros: [-1], relativeError: 0 } }],
  ])("adds nothing from a batch with a bad %s", async (field, changes) => {
    const store = await storeOf();
    const adding = store.add([trial("good"), trial("bad", changes as Partial<Trial>)]);
    await expect(adding).rejects.toThrow(StoreError);
    await expect(adding).rejects.toThrow(field);
    expect(await store.find()).toEqual([]);
  });

  test("is not changed through the object that was added", async () => {
    const features = ["mma"];
    const store = await storeOf(trial("a", { device: { ...device, details: { features } } }));
    features.push("tma");
    expect((await store.devices())[0]?.details).toEqual({ features: ["mma"] });
  });

  test("loses nothing when adds overlap", async () => {
    const store = await storeOf();
    const results = await Promise.all([...trials(20), trial(3)].map((one) => store.add([one])));
    expect(results.filter(({ added }) => added === 1)).toHaveLength(20);
    expect((await store.stats()).trials).toBe(20);
  });

  test("streams every trial once, by id", async () => {
    const all = trials(1100);
    const batches = await collect((await storeOf(...all)).batches());
    expect(batches.length).toBeGreaterThan(1);
    expect(batches.flat().map(({ id }) => id)).toEqual(all.map(({ id }) => id).sort());
  });

  test("forgets a problem and a device with their last trial", async () => {
    const store = await storeOf(...fixtureTrials);
    expect(await store.remove(["second", "second", "absent"])).toBe(1);
    expect(await store.stats()).toEqual({ trials: 2, problems: 1, devices: 1 });
    await store.add(fixtureTrials);
    expect(await store.find()).toEqual(fixtureTrials);
  });

  test("exports the same text however often and in whatever order it was filled", async () => {
    const all = [...fixtureTrials, ...trials(4)];
    const reference = memoryStore();
    await reference.add(all);
    const expected = await collect(exportTrials(reference));
    const order = fc.shuffledSubarray(all, { minLength: all.length });
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(all), order, async (some, rest) => {
        const store = await storeOf(...some);
        await store.add(rest);
        expect(await collect(exportTrials(store))).toEqual(expected);
      }),
      { numRuns: 5 },
    );
  });

  test("explains a miss by the fields that differ in the most similar trial", async () => {
    const elsewhere = { ...device, name: "Other GPU", architecture: "sm_80" };
    const store = await storeOf(trial("a"), trial("b", { device: elsewhere }));
    expect(await explainMiss(store, { device, problem, cache: "cold" })).toBeUndefined();
    expect(await explainMiss(store, { device: otherDriver, problem })).toEqual({
      differences: [{ field: "driver", stored: "12.8", wanted: "13.0" }],
      message: 'the stored trials differ in driver ("12.8" then, "13.0" now)',
    });
    const edited = { device, problem, cache: "warm", kernel: "tiled_64", sourceHash: "b" } as const;
    const fields = (await explainMiss(store, edited))?.differences.map(({ field }) => field);
    expect(fields).toEqual(["cache", "sourceHash"]);
    expect((await explainMiss(store, { device, problem: "fft:n=8" }))?.differences).toEqual([]);
  });

  test("may be closed twice, and not used afterwards", async () => {
    const store = await storeOf();
    await store.close();
    await store.close();
    await expect(store.find({ problem })).rejects.toThrow("closed");
    await expect(store.add([trial("a")])).rejects.toThrow("closed");
  });
});
