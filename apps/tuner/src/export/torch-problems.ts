// What the package for PyTorch may be asked beyond the problems that were tuned. It races each kernel
// against PyTorch's, so an untuned one that fits poorly is never used.
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import {
  builtInSchemas,
  gemm,
  gemmSchema,
  normSchema,
  type Problem,
} from "@kernelpick/problem-key";
import {
  demandsOf,
  measuredIn,
  type Selector,
  type SelectorKernel,
  selectorSchemas,
} from "@kernelpick/selector";
import { pointwiseSamples } from "./pointwise-samples.embedded.js";

type Parameters = NonNullable<SelectorKernel["parameters"]>;

const tokenCounts = [1, 8, 16, 32, 64, 128, 256, 1024, 4096];
// biome-ignore format: a table
const weights = [[1024, 4096], [4096, 4096], [14336, 4096], [4096, 14336]];
const rowLengths = [128, 1024, 4096, 8192];

/**
 * The problems that tuning never reached, whose kernels may then serve other sizes too, and samples
 * of those that `quantize` and `enable(model)` make, in the types of the selector's layers.
 */
export function untunedProblemsOf(selector: Selector): Problem[] {
  const products = tunedFor(selector, gemmSchema.op);
  const quantised = [false, true].flatMap((bias) =>
    storedTypes(products.filter((layer) => Boolean(layer.bias) === bias)).flatMap((type) =>
      quantisedProblems(type, bias),
    ),
  );
  return [
    ...unreachedIn(selector),
    ...quantised,
    ...storedTypes(products).flatMap(normProblems),
    ...pointwiseProblems(selector),
  ];
}

/** Each has a rule, which insists on all its fields. */
function unreachedIn(selector: Selector): Problem[] {
  const { library } = selector;
  const schemas = selectorSchemas(selector);
  return (library.kind === "map" ? library.entries : []).flatMap(({ value, library: own }) => {
    const op = String(value);
    if (own.kind !== "rows" || schemas.get(op) !== builtInSchemas.get(op)) return [];
    const rules = own.rows.filter((row) => row.library.kind === "single");
    return rules
      .map(({ predicate }) => ({ ...Object.fromEntries(demandsOf(predicate)), op }))
      .filter((problem) =>
        Object.keys(schemas.get(op)?.fields ?? {}).every((field) => field in problem),
      );
  });
}

function tunedFor({ library, kernels }: Selector, op: string | undefined): Parameters[] {
  return measuredIn(library).flatMap((position) => {
    const { family, parameters = {} } = kernels[position] as SelectorKernel;
    return family === op ? [parameters] : [];
  });
}

function storedTypes(kernels: readonly Parameters[]): string[] {
  const types = kernels.map(({ type }) => (type === "tf32" ? "f32" : type));
  return ["f16", "bf16", "f32"].filter((type) => types.includes(type));
}

function quantisedProblems(type: string, bias: boolean): Problem[] {
  return weights.flatMap(([m, k]) =>
    tokenCounts.map((n) =>
      gemm({ m, n, k, type, typeA: "q4", blockSize: 128, weightLayout: "packed", bias }),
    ),
  );
}

function normProblems(type: string): Problem[] {
  return [{ kind: "rms" }, { kind: "layer", bias: true, residual: true }].flatMap((form) =>
    rowLengths.map((n) => normSchema.make({ rows: 64, n, type, scale: true, ...form })),
  );
}

/** Each sample follows the name of the operation whose models have it. */
function pointwiseProblems(selector: Selector): Problem[] {
  const samples = pointwiseSamples
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(" "));
  return [...groupBy(samples, ([op]) => op)].flatMap(([op, own]) => {
    const types = storedTypes(tunedFor(selector, op));
    const problems = own.map(([, text = ""]) => builtInSchemas.parse(text));
    return problems.filter(({ yType }) => types.includes(String(yType)));
  });
}
