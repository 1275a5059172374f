import {
  builtInFamilies,
  gemmFamily,
  joinChoice,
  seededRandom,
  tunedPart,
} from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { builtInSchemas, gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { released } from "../../../test/compatibility/fixture.js";

const devices = released("devices.json");
const plain = gemm({ m: 512, n: 512, k: 512 });

test("a kernel's tuned part joins its problem to give the kernel again", () => {
  const random = seededRandom(1);
  for (const [name, samples] of Object.entries<never[]>(released("kernels.json"))) {
    const family = builtInFamilies.find((each) => name.startsWith(`${each.name}.`));
    const variant = family.variants.find((each) => name.endsWith(`.${each.name}`));
    for (const { key, device: deviceName } of samples.slice(0, 3)) {
      const [problem, device] = [builtInSchemas.parseKey(key), devices[deviceName]];
      const definition = variant.space(problem, device);
      if (!definition) continue;
      const choice = { variant: variant.name, parameters: buildSpace(definition).sample(random) };
      const tuned = tunedPart(family, choice);
      const applies = holds(variant.predicate(choice.parameters), { ...problem, device });
      expect(Object.keys(tuned.parameters).sort()).toEqual([...variant.tuned].sort());
      expect(joinChoice(family, tuned, problem, device)).toEqual(applies ? choice : undefined);
    }
  }
});

test("a kernel carries over to another layout and epilogue, and drops what it specialised", () => {
  const [choice] = gemmFamily.defaults(plain, devices.webgpu);
  const other = gemm({ m: 511, n: 512, k: 512, transB: "T", bias: true });
  const windowed = { ...choice, parameters: { ...choice.parameters, windowsA: 2 } };
  expect(joinChoice(gemmFamily, windowed, other, devices.webgpu).parameters).toEqual({
    ...choice.parameters,
    ...{ transB: "T", bias: true, aligned: "B" },
  });
});

test("a configuration that is not in the problem's space gives no kernel", () => {
  const join = (parameters, fields = {}, device = devices.hopper) =>
    joinChoice(
      gemmFamily,
      { variant: "cuda-wgmma", parameters },
      gemm({ m: 512, n: 512, k: 512, type: "f16", ...fields }),
      device,
    );
  expect(join({ tileN: 80 }).parameters).toMatchObject({ tileM: 64, tileN: 80 });
  expect(join({ tileN: 80 }, { transB: "T" })).toBeUndefined();
  expect(join({ tileN: 80, consumers: 3 })).toBeUndefined();
  expect(join({ tileN: 80 }, {}, devices.ampere)).toBeUndefined();
});

test("a variant that names no tuned parameters specialises those offered with one value", () => {
  const variants = gemmFamily.variants.map(({ tuned: _, ...variant }) => variant);
  const [choice] = gemmFamily.defaults(plain, devices.webgpu);
  const biased = gemm({ m: 512, n: 512, k: 512, bias: true });
  expect(tunedPart({ variants }, choice)).toEqual(choice);
  expect(joinChoice({ variants }, choice, biased, devices.webgpu).parameters).toEqual({
    ...choice.parameters,
    bias: true,
  });
});
