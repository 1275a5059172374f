import { bindKernel, gemmFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { formatProblem, gemm } from "@kernelpick/problem-key";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  ampere,
  cudaVariants,
  hopper,
  randomCases,
  randomProblem,
  rareTilings,
  turing,
  types,
  variantNamed,
} from "./gemm-cuda-cases.js";

const cards = [turing, ampere, hopper];

function dispatchesOf(kernel, problem, card) {
  const bound = bindKernel(kernel, problem, card);
  const range = { buffer: { bytes: 0, dispose() {} }, offset: 0, bytes: 0 };
  const names = ["a", "b", "c", "bias", ...bound.scratch.map(({ name }) => name)];
  return bound.dispatches({ dispose() {} }, Object.fromEntries(names.map((name) => [name, range])));
}

describe("defaults", () => {
  test.each(cards)("on $architecture all apply, and lie in their spaces", (device) => {
    const random = seededRandom(5);
    for (let round = 0; round < 25; round++) {
      const problem = randomProblem(random, 6000);
      const choices = gemmFamily.defaults(problem, device);
      expect(choices.length, formatProblem(problem)).toBeGreaterThan(1);
      for (const { variant: name, parameters } of choices) {
        const variant = variantNamed(name);
        const space = variant.space(problem, device);
        expect(space && buildSpace(space).contains(parameters)).toBe(true);
        expect(holds(variant.predicate(parameters), { ...problem, device })).toBe(true);
      }
    }
  });

  test.each([
    { fields: { m: 4096, n: 4096, k: 4096 }, card: hopper, first: "cuda-bf16x6" },
    { fields: { m: 4096, n: 4096, k: 96 }, card: hopper, first: "cuda-simt" },
    { fields: { m: 4096, n: 4096, k: 4096 }, card: ampere, first: "cuda-simt" },
    { fields: { m: 4096, n: 4096, k: 4096, type: "f16" }, card: hopper, first: "cuda-wgmma" },
    { fields: { m: 4096, n: 4096, k: 4096, type: "f16" }, card: ampere, first: "cuda-mma" },
    { fields: { m: 4096, n: 4096, k: 4096, type: "f16" }, card: turing, first: "cuda-simt" },
    { fields: { m: 4096, n: 1, k: 4096 }, card: hopper, first: "cuda-thin" },
    { fields: { m: 2, n: 2, k: 2, batch: 70000 }, card: hopper, first: "cuda-direct" },
  ])("$first leads on $card.architecture for $fields", ({ fields, card, first }) => {
    expect(gemmFamily.defaults(gemm(fields), card)[0]?.variant).toBe(first);
  });

  test.each([
    [4096, 32, 4096],
    [4096, 192, 4096],
    [4096, 192, 14336],
    [6144, 384, 4096],
  ])("a layer of %i x %i x %i keeps the card busy in one wave", (m, n, k) => {
    const problem = gemm({ m, n, k, type: "bf16", transA: "T" });
    const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(problem, hopper)[0]);
    const [{ grid }] = dispatchesOf(kernel, problem, hopper);
    expect(grid[0]).toBeGreaterThanOrEqual(128);
    expect(grid[0]).toBeLessThanOrEqual(132);
  });

  test.each([
    [2048, 512, 5632],
    [1280, 1000, 5120],
    [1024, 1500, 2560],
  ])("a layer of %i x %i x %i gets lone blocks, whose GPCs share its lines", (m, n, k) => {
    const problem = gemm({ m, n, k, type: "bf16", transA: "T" });
    const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(problem, hopper)[0]);
    const [{ grid, cluster }] = dispatchesOf(kernel, problem, hopper);
    expect(cluster).toBeUndefined();
    expect(grid[0]).toBeGreaterThan(110);
  });

  test("a layer that tiles of 64 rows would not spread over the card is transposed", () => {
    const layer = { m: 2560, n: 512, k: 2048, type: "bf16", transA: "T" };
    const [first] = gemmFamily.defaults(gemm(layer), hopper);
    expect(first).toMatchObject({ variant: "cuda-wgmma-transposed", parameters: { tileM: 80 } });
    for (const other of [{ transA: "N" }, { activation: "swiglu" }, { beta: 1 }, { k: 2047 }]) {
      const space = variantNamed(first.variant).space(gemm({ ...layer, ...other }), hopper);
      expect(space).toBeUndefined();
    }
  });

  test("the last resort applies at every size", () => {
    const size = fc.oneof(fc.nat(40), fc.nat(2 ** 17), fc.constant(2 ** 31 + 1));
    const sizes = fc
      .record({ m: size, n: size, k: size, batch: size })
      .filter((all) => Object.values(all).reduce((all, one) => all * (one || 1), 1) < 2 ** 50);
    fc.assert(
      fc.property(
        sizes,
        fc.constantFrom(...types),
        fc.constantFrom(...cards),
        (fields, type, device) => {
          const [choice] = gemmFamily.defaults(gemm({ m: 9, n: 9, k: 9, type }), device).slice(-1);
          const predicate = variantNamed(choice?.variant ?? "").predicate(choice?.parameters ?? {});
          expect(holds(predicate, { ...gemm({ ...fields, type }), device })).toBe(true);
        },
      ),
    );
  });
});

describe("every variant", () => {
  test.each(cudaVariants)("$name launches within a card's limits", (variant) => {
    const random = seededRandom(11);
    const cases = cards.flatMap((card) =>
      randomCases(variant, card, { count: 12, largest: 20_000, random }).map((of) => ({
        ...of,
        card,
      })),
    );
    expect(cases.length).toBeGreaterThan(0);
    for (const { problem, choice, card } of cases) {
      const kernel = resolveKernel(gemmFamily, choice);
      for (const launch of dispatchesOf(kernel, problem, card)) {
        expect(launch.sharedBytes, kernel.name).toBeLessThanOrEqual(
          card.limits.sharedBytesPerGroup,
        );
        expect(launch.block?.[0], kernel.name).toBeLessThanOrEqual(card.limits.threadsPerGroup);
        expect(launch.grid[0] % (launch.cluster?.[0] ?? 1), kernel.name).toBe(0);
        expect(launch.overlapsPrevious, kernel.name).toBe(card === hopper);
      }
      expect(variant.estimateMicros?.(choice.parameters, problem, card)).toBeGreaterThan(0);
    }
  });

  test.each(["cuda-simt", "cuda-mma", "cuda-wgmma", "cuda-thin"])(
    "%s shares one source among its ways of splitting k",
    (name) => {
      const options = { count: 1, largest: 300, random: seededRandom(2) };
      const sources = randomCases(variantNamed(name), hopper, options).flatMap(({ choice }) =>
        ["none", "split", "stream"].map((sharing) => {
          const parameters = { ...choice.parameters, sharing };
          return resolveKernel(gemmFamily, { variant: name, parameters }).source;
        }),
      );
      expect(new Set(sources).size).toBe(1);
    },
  );
});

test.each(rareTilings)("with $title, the TMA's last box ends at a factor's edge", (rare) => {
  const { problem, choice } = rare;
  const launch = dispatchesOf(resolveKernel(gemmFamily, choice), problem, hopper).at(-1);
  const [a, edgeA, b, edgeB] = launch.arguments
    .slice(0, 4)
    .map(({ tensorMap }) => tensorMap.box[1]);
  for (const [extent, whole, edge] of [
    [problem.m, a, edgeA],
    [problem.n, b, edgeB],
  ]) {
    expect((Math.ceil(extent / whole) - 1) * whole + edge).toBe(extent);
  }
});

test("a kernel made for one card is refused on a card without its features", () => {
  const problem = gemm({ m: 512, n: 512, k: 512, type: "f16" });
  for (const [newer, older] of [
    [hopper, ampere],
    [ampere, turing],
  ] as const) {
    const [choice] = gemmFamily.defaults(problem, newer);
    const predicate = variantNamed(choice?.variant ?? "").predicate(choice?.parameters ?? {});
    expect(holds(predicate, { ...problem, device: older })).toBe(false);
  }
});
