import type { Device } from "@kernelpick/gpu-backend";
import { type Family, type Random, seededRandom } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { expect } from "vitest";
import { expectCorrect } from "../../../../test/devices.js";
import { checkOf, type Inputs, type Oracle } from "../../src/toolkit/portable/checks.js";
import type { PortableKernels } from "../../src/toolkit/portable/operation.js";

export const isSweep = process.env.KERNELPICK_SWEEP === "1";

export const writtenTypes = "f32 f16 bf16 i64 u64 i32 u32 i16 u16 i8 u8 bool".split(" ");

/** Seeded choices. */
export class Dice {
  readonly random: Random;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  between(least: number, most: number) {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  pick<Item>(...items: Item[]) {
    return items[this.between(0, items.length - 1)] as Item;
  }

  flag() {
    return this.random() < 0.5;
  }
}

/** Some problems from a seed, and many more in a sweep. */
export function drawProblems(count: number, draw: (dice: Dice, at: number) => Problem) {
  const dice = new Dice(count);
  return Array.from({ length: isSweep ? 6 * count : count }, (_, at) => draw(dice, at));
}

/** Verifies the untuned kernels of a problem: the one with vectors, if any, and the last resort. */
export async function expectAllCorrect(device: Device, family: Family, problem: Problem) {
  expect(family.refusal(problem, device.info)).toBeUndefined();
  const choices = family.defaults(problem, device.info);
  expect(choices.at(-1)?.variant).toMatch(/scalar$/);
  for (const choice of choices) await expectCorrect(device, family, choice, problem);
}

/** The family, checked on these inputs alone. */
export function onInputs(
  kernels: PortableKernels<never>,
  reference: Oracle<never>["reference"],
  given: Record<string, readonly number[]>,
) {
  const entries = Object.entries(given).map(([name, all]) => [name, Float64Array.from(all)]);
  const inputs: Inputs = Object.fromEntries(entries);
  const checks = (problem: never) => [
    checkOf("given", kernels.tensors(problem), inputs, reference(problem, inputs)),
  ];
  return { ...kernels, checks } as Family;
}
