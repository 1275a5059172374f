// `quantize` and the fused MLPs make calls that the workload of a plain model does not have. They
// get the families' untuned choices, behind whatever was tuned.
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { elementwiseSchema, type FieldValue, gemm, type Problem } from "@kernelpick/problem-key";
import {
  type Library,
  measuredIn,
  type Selector,
  type SelectorKernel,
  type TableRow,
} from "@kernelpick/selector";

const types = ["f16", "bf16", "f32"];
const activations = ["silu", "gelu", "geluTanh"];
const tokenCounts = [1, 8, 16, 32, 64, 128, 256, 1024, 4096];
// biome-ignore format: a table
const weights = [[1024, 4096], [4096, 4096], [14336, 4096], [4096, 14336]];

/** A selector that also answers for 4-bit weights and for gates, in the types of its products. */
export function withUntunedKernels(selector: Selector): Selector {
  const layers = measuredIn(selector.library).flatMap((position) => {
    const { family, parameters = {} } = selector.kernels[position] as SelectorKernel;
    return family === gemmFamily.name ? [parameters] : [];
  });
  const tunedTypes = types.filter((type) => layers.some((layer) => layer.type === type));
  const quantised = tunedTypes.flatMap((type) => {
    const biases = new Set(layers.flatMap((of) => (of.type === type ? Boolean(of.bias) : [])));
    return [...biases].flatMap((bias) => quantisedProblems(type, bias));
  });
  const withProducts = answering(selector, quantised, ["m", "n", "k"]);
  return answering(withProducts, tunedTypes.flatMap(gateProblems), ["n0"]);
}

function quantisedProblems(type: string, bias: boolean): Problem[] {
  return weights.flatMap(([m, k]) =>
    tokenCounts.map((n) => gemm({ m, n, k, type, typeA: "q4", blockSize: 128, bias })),
  );
}

function gateProblems(type: string): Problem[] {
  const [n0, typed] = [4096, { aType: type, bType: type, yType: type }];
  const views = { rank: 2, n0, n1: 64, a0: 1, a1: n0, b0: 1, b1: n0 };
  return activations.map((activation) =>
    elementwiseSchema.make({ formula: `mul(${activation}(a);b)`, ...views, ...typed }),
  );
}

/** Adds a table in which the untuned choice for the nearest of one operation's problems answers. */
function answering(selector: Selector, problems: readonly Problem[], sizes: string[]): Selector {
  const { library, devices } = selector;
  const device = devices.find(({ backend }) => backend === "cuda") as DeviceInfo | undefined;
  const family = builtInFamilies.find(({ name }) => name === problems[0]?.op);
  if (!device || !family || library.kind !== "map") return selector;

  const kernels = [...selector.kernels];
  const rows = problems.flatMap((problem): TableRow[] => {
    const kernel = untunedChoice(family, problem, device);
    if (!kernel) return [];
    if (!kernels.some(({ name }) => name === kernel.name)) kernels.push(kernel);
    const position = kernels.findIndex(({ name }) => name === kernel.name);
    const key = sizes.map((size) => problem[size] as FieldValue);
    return [{ key, library: { kind: "single", kernel: position } }];
  });
  const table: Library = { kind: "table", features: sizes, match: "ratio", rows };
  const tuned = library.entries.find(({ value }) => value === family.name);
  const parts = [...(tuned ? [tuned.library] : []), table];
  const both: Library = {
    kind: "rows",
    rows: parts.map((part) => ({ predicate: always, library: part })),
  };
  const entries = library.entries.filter((entry) => entry !== tuned);
  return {
    ...selector,
    schemas: { ...(tuned ? {} : { [family.name]: "built-in" }), ...selector.schemas },
    kernels,
    library: { ...library, entries: [...entries, { value: family.name, library: both }] },
  };
}

function untunedChoice(
  family: Family,
  problem: Problem,
  device: DeviceInfo,
): SelectorKernel | undefined {
  const [choice] = family.defaults(problem, device, 1);
  if (!choice) return undefined;
  const { name, variant, parameters, predicate } = resolveKernel(family, choice);
  return { name, family: family.name, variant, parameters, predicate };
}
