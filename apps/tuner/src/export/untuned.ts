// `quantize` and `enable(model)` make calls that the workload of a plain model does not have. They
// get the families' untuned choices, behind whatever was tuned.
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, resolveKernel } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { convSchema, type FieldValue, gemmSchema, type Problem } from "@kernelpick/problem-key";
import {
  type Library,
  measuredIn,
  type Selector,
  type SelectorKernel,
  type TableRow,
} from "@kernelpick/selector";
import {
  batchNormProblems,
  normProblems,
  quantisedProblems,
  transformerProblems,
} from "./fused-problems.js";

type Parameters = NonNullable<SelectorKernel["parameters"]>;

/** A selector that also answers for those calls, in the types of its products and convolutions. */
export function withUntunedKernels(selector: Selector): Selector {
  const [layers, convolutions] = [tunedFor(selector, gemmSchema), tunedFor(selector, convSchema)];
  const types = storedTypes(layers);
  const quantised = [false, true].flatMap((bias) =>
    storedTypes(layers.filter((layer) => Boolean(layer.bias) === bias)).flatMap((type) =>
      quantisedProblems(type, bias),
    ),
  );
  const pointwise = [
    ...types.flatMap(transformerProblems),
    ...storedTypes(convolutions).flatMap(batchNormProblems),
  ];
  const withProducts = answering(selector, quantised, ["m", "n", "k"]);
  return answering(answering(withProducts, types.flatMap(normProblems), ["n"]), pointwise);
}

function tunedFor({ library, kernels }: Selector, { op }: { op: string }): Parameters[] {
  return measuredIn(library).flatMap((position) => {
    const { family, parameters = {} } = kernels[position] as SelectorKernel;
    return family === op ? [parameters] : [];
  });
}

function storedTypes(kernels: readonly Parameters[]): string[] {
  const types = kernels.map(({ type }) => (type === "tf32" ? "f32" : type));
  return ["f16", "bf16", "f32"].filter((type) => types.includes(type));
}

/**
 * Adds the untuned choices for one operation's problems. The one that is nearest in these sizes
 * answers, or without sizes the first that applies.
 */
function answering(selector: Selector, problems: readonly Problem[], sizes?: string[]): Selector {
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
    const key = (sizes ?? []).map((size) => problem[size] as FieldValue);
    return [{ key, library: { kind: "single", kernel: position } }];
  });
  const untuned: Library[] = sizes
    ? [{ kind: "table", features: sizes, match: "ratio", rows }]
    : rows.map((row) => row.library);
  const tuned = library.entries.find(({ value }) => value === family.name);
  const parts = [...(tuned ? [tuned.library] : []), ...untuned];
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
