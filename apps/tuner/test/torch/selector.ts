import { builtInFamilies, resolveKernel } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { builtInSchemas } from "@kernelpick/problem-key";
import { createSelector, declareSchemas } from "@kernelpick/selector";

const vendor = { name: "gemm.vendor-cublas", predicate: always, vendor: true };

/**
 * Gives each problem its untuned kernel, or the vendor's. It knows only their canonical forms, so a
 * call is served only if the package states it exactly as the tuner does.
 */
export function selectorFor(texts: string[], device, vendors: string[] = []) {
  const problems = [...texts, ...vendors].map((text) => builtInSchemas.parse(text));
  const kernels = [vendor];
  const positions = problems.map((problem, at) => {
    if (at >= texts.length) return 0;
    const family = builtInFamilies.find(({ name }) => name === problem.op);
    const [choice] = family.defaults(problem, device, 1);
    if (!choice) return 0;
    const { name, variant, parameters, predicate } = resolveKernel(family, choice);
    const known = kernels.findIndex((kernel) => kernel.name === name);
    if (known >= 0) return known;
    return kernels.push({ name, family: family.name, variant, parameters, predicate }) - 1;
  });
  const schemas = [...new Set(problems.map((problem) => builtInSchemas.of(problem)))];
  const entries = schemas.map(({ op, fields }) => {
    const features = Object.keys(fields);
    const rows = problems.flatMap((problem, at) => {
      const key = features.map((field) => problem[field]);
      return problem.op === op ? { key, library: { kind: "single", kernel: positions[at] } } : [];
    });
    return { value: op, library: { kind: "table", features, match: "exact", rows } };
  });
  const library = { kind: "map", feature: "op", entries };
  return createSelector({ devices: [device], ...declareSchemas(schemas), kernels, library });
}
