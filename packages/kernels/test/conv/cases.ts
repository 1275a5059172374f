import { convFamily, type Random } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { convSchema, ProblemError } from "@kernelpick/problem-key";

export const isSweep = process.env.KERNELPICK_SWEEP === "1";

/** Every option at once. `scale` stretches the sizes, so that tiles are filled as well as cut. */
export function randomConv(random: Random, types: string[], scale = 1) {
  const pick = <Value>(...values: Value[]) => values[Math.floor(random() * values.length)];
  const upTo = (most: number) => Math.ceil(random() * most);
  const unit = pick(1, 1, 2, 4, 8, 8);
  const count = () => unit * upTo((24 * scale) / unit);
  const groups = pick(1, 1, 1, 2, 3, count());
  const perGroup = () => (groups > 3 ? pick(1, 1, 1, 2, 4) : count());
  const [transposed, isLine, isPointwise] = [5, 8, 4].map((odds) => upTo(odds) === 1);
  const [kernel, pad] = [() => pick(1, 2, 3, 3, 5), () => pick(0, 1, 1, 2, 4)];
  const activation = pick("none", "none", "relu", "clip", "gelu", "geluTanh", "silu", "hardSwish");
  const side = () => pick(upTo(3), 4 * upTo(3 * scale), upTo(16 * scale));
  const layout = pick("nchw", "nhwc", "nhwc");
  try {
    return convSchema.make({
      ...{ batch: pick(1, 1, 2, 5), height: side(), width: side(), groups, type: pick(...types) },
      ...{ channels: groups * perGroup(), filters: groups * perGroup(), transposed },
      ...(!isPointwise && {
        ...{ kernel: kernel(), kernelWidth: pick(kernel(), kernel(), 9) },
        ...{ stride: pick(1, 1, 2, 3), strideWidth: pick(1, 1, 2, 3) },
        ...{ dilation: pick(1, 1, 2, 4), dilationWidth: pick(1, 1, 3) },
        ...{ pad: pad(), padBottom: pad(), padLeft: pad(), padRight: pad() },
      }),
      ...(isLine && { height: 1, kernel: 1, pad: 0, padBottom: 0 }),
      ...(transposed && { outputPad: pick(0, 1), outputPadWidth: pick(0, 2) }),
      ...{ layout, outputLayout: pick(layout, layout, "nchw", "nhwc") },
      weightLayout: pick("nchw", "nhwc", "packed"),
      ...{ bias: pick(true, false), residual: pick(true, false), activation },
      ...(activation === "clip" && { clipMin: -2.3, clipMax: 7 }),
    });
  } catch (error) {
    if (error instanceof ProblemError) return randomConv(random, types, scale);
    throw error;
  }
}

/** Problems that a variant serves, each with a kernel drawn from its space. */
export function* randomCases(variant, device, random: Random, types: string[], scale = 1) {
  for (;;) {
    const problem = randomConv(random, types, scale);
    const definition = variant.space(problem, device);
    const space = definition && buildSpace(definition);
    if (!space?.size) continue;
    const parameters = space.sample(random);
    if (holds(variant.predicate(parameters), { ...problem, device })) {
      yield { problem, choice: { variant: variant.name, parameters } };
    }
  }
}

export const variantsIn = (language: string) =>
  convFamily.variants.filter((variant) => variant.language === language);

/** The types that a variant takes on a card with matrix units. */
export function typesFor({ name, language }) {
  if (language === "wat") return ["f32", "tf32"];
  if (name === "cudaSimt") return ["f32", "f32", "f16"];
  if (name.startsWith("cudaWgmma")) return ["f16", "bf16"];
  return language === "wgsl" ? ["f32", "f32", "f16", "bf16"] : ["f32", "tf32", "f16", "bf16"];
}
