import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { KernelChoice, Random, Variant } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { type AttentionProblem, attention } from "@kernelpick/problem-key";

/** Draws every option together. `largest` bounds the queries and the keys. */
export function randomProblem(random: Random, largest: number): AttentionProblem {
  const pick = <Value>(...values: Value[]) => values[Math.floor(random() * values.length)] as Value;
  const upTo = (most: number) => 1 + Math.floor(random() * most);
  const [kvHeads, keys] = [upTo(3), upTo(largest)];
  const queries = pick(1, upTo(16), keys, keys, upTo(largest));
  const headSize = pick(32, 40, 64, 64, 80, 96, 128, 128, 256, upTo(70));
  const mask = pick("none", "none", "additive", "boolean");
  const heads = kvHeads * pick(1, 2, 4, 7);
  const layout = pick("heads", "tokens", "packed");
  const maskQueryStride = pick(0, keys, keys + 3);
  const maskHeadStride = pick(0, queries * (keys + 3));
  return attention({
    ...{ batch: pick(1, 2, 5), heads, kvHeads, queries, keys, headSize, layout, mask },
    valueSize: pick(headSize, headSize, headSize, 8 * upTo(16)),
    type: pick("f32", "f16", "bf16"),
    causal: pick(true, false),
    window: pick(0, 0, upTo(keys)),
    lengths: pick(true, false),
    scale: pick(0, 0, 0.3),
    softCap: pick(0, 0, 0, 30),
    kvLayout: pick(layout, "heads"),
    capacity: pick(0, keys + upTo(40)),
    oOffset: pick(0, 0, 0, 24, 3),
    maskType: pick(undefined, mask === "boolean" ? "i32" : "f32"),
    ...{ maskQueryStride, maskHeadStride, maskOffset: pick(0, 5) },
    maskBatchStride: pick(0, heads * queries * (keys + 3)),
  });
}

/** Random problems, each with a random configuration of the variant that applies to it. */
export function randomCases(
  variant: Variant<AttentionProblem>,
  device: DeviceInfo,
  { count, largest, random }: { count: number; largest: number; random: Random },
) {
  const cases: { problem: AttentionProblem; choice: KernelChoice }[] = [];
  for (let tries = 0; cases.length < count && tries < 100 * count; tries++) {
    const problem = randomProblem(random, largest);
    const space = variant.space(problem, device);
    const parameters = space && buildSpace(space).sample(random);
    if (!parameters || !holds(variant.predicate(parameters), { ...problem, device })) continue;
    cases.push({ problem, choice: { variant: variant.name, parameters } });
  }
  return cases;
}
