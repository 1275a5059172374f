import { sourceHashOf } from "@kernelpick/autotune";
import { builtInFamilies, resolveKernel } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { builtInSchemas, formatProblem, parseProblem } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { digest, released } from "./fixture.js";

const devices = released("devices.json");

/** Variants that were made faster since the release, at the price of their stored trials. */
const revised = new Set<string>();

test.each(released("keys.json"))("$text keeps its key and fields", ({ text, key, problem }) => {
  // A field that was added since must be at its default, or the key would show it.
  expect(parseProblem(text)).toMatchObject(problem);
  expect(formatProblem(parseProblem(text))).toBe(key);
  expect(formatProblem(problem)).toBe(key);
  expect(parseProblem(key)).toEqual(parseProblem(text));
});

test.each(released("built-in-keys.json"))("$text keeps its key", ({ text, key, problem }) => {
  expect(builtInSchemas.parse(text)).toMatchObject(problem);
  expect(builtInSchemas.format(builtInSchemas.parse(text))).toBe(key);
  expect(builtInSchemas.format(problem)).toBe(key);
  expect(builtInSchemas.parseKey(key)).toEqual(builtInSchemas.parse(text));
});

describe.each(Object.entries<never[]>(released("kernels.json")))("%s", (name, samples) => {
  const [op, variantName] = name.split(".");
  const family = builtInFamilies.find((each) => each.name === op);
  const variant = family.variants.find((each) => each.name === variantName);
  const kernelOf = ({ parameters }) => resolveKernel(family, { variant: variantName, parameters });

  if (revised.has(name)) {
    test("keeps its kernels' names, and finds their trials stale", () => {
      for (const sample of samples) {
        const kernel = kernelOf(sample);
        expect(digest(kernel.name), kernel.name).toBe(sample.hashes[0]);
        expect(sourceHashOf(kernel), kernel.name).not.toBe(sample.hashes[1]);
      }
    });
  } else {
    test("keeps stored trials fresh", () => {
      for (const sample of samples) {
        const kernel = kernelOf(sample);
        expect([digest(kernel.name), sourceHashOf(kernel)], kernel.name).toEqual(sample.hashes);
      }
    });
  }

  test("still offers the released configurations", () => {
    for (const { key, device: deviceName, isSearched, parameters } of samples.slice(0, 4)) {
      const [problem, device] = [builtInSchemas.parseKey(key), devices[deviceName]];
      const space = variant.space(problem, device);
      if (isSearched) expect(buildSpace(space).contains(parameters), key).toBe(true);
      expect(holds(variant.predicate(parameters), { ...problem, device }), key).toBe(true);
    }
  });
});
