import { always } from "@kernelpick/predicates";
import { builtInSchemas, defineSchema, openSchema } from "@kernelpick/problem-key";
import {
  createSelector,
  declareSchemas,
  exportSelector,
  formatSelector,
  learnSelector,
  parseSelector,
  select,
  selectorSchemas,
} from "@kernelpick/selector";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { deriveFeatures } from "../src/learn/features.js";
import { described } from "../src/learn/timing-table.js";
import { lacksCompiler, runExport } from "./export-harness.js";

const blur = defineSchema({
  op: "blur",
  fields: {
    pitch: { role: "stride", derived: ["+", "k", ["if", "edge", "wrap", 0, "taps"]] },
    k: { role: "parallel" },
    taps: { role: "reduced", default: 3 },
    edge: { role: "flag", values: ["clamp", "wrap"], default: "clamp" },
  },
});
const kernels = [{ name: "tiled", parameters: { tileK: 8, tileTaps: 2 }, predicate: always }];

function tableOf(schema, givens) {
  const rows = givens.map((given) => ({
    problem: schema.make(given),
    weight: 1,
    micros: { tiled: 1 },
    winner: "tiled",
  }));
  return {
    device: { name: "a" },
    op: schema.op,
    schema,
    sizes: schema.sizes,
    kernels,
    lastResorts: [],
    rows,
  };
}

test.each([
  [builtInSchemas.get("softmax"), { n: 8 }, "softmax:rows=1,n=8"],
  [openSchema("softmax", ["n"]), { n: 8 }, "softmax:n=8"],
  [blur, { k: 8 }, "blur:k=8,pitch=11"],
])("a saved selector makes its own problems (%#)", (schema, given, text) => {
  const learnt = learnSelector([{ ...tableOf(schema, [given]), exactOnly: true }]);
  const selector = parseSelector(formatSelector(learnt.selector));
  const problem = selectorSchemas(selector).parse(text);
  expect(problem).toEqual(schema.make(given));
  expect(select(selector, problem).via).toBe("exact");
  expect(() => selectorSchemas(selector).parse("norm:nn=8")).toThrow('no field "nn"');
});

test("features go by roles, and not by names", () => {
  const table = tableOf(blur, [{ k: 8 }, { k: 100, taps: 5 }]);
  const features = deriveFeatures(described(table), kernels);
  expect(features).toEqual(expect.arrayContaining(["ceil(k / 8)", "pitch % 8 == 0"]));
  expect(features).not.toContain("ceil(taps / 2)");
  expect(features).not.toContain("pitch");
});

function selectorOver(schemas) {
  const entries = schemas.map(({ op }) => ({ value: op, library: { kind: "single", kernel: 0 } }));
  return createSelector({
    ...declareSchemas(schemas),
    kernels,
    library: { kind: "map", feature: "op", entries },
  });
}

test.for(["ts", "c", "python"])("every schema compiles as %s", (language, { skip }) => {
  skip(lacksCompiler[language]);
  const selector = selectorOver([blur, ...builtInSchemas.schemas]);
  const job = { section: "blur", problems: [blur.make({ k: 8 })] };
  expect(runExport(selector, language, job).positions).toEqual([0]);
});

test("an export fills in the defaults as the schema does", async () => {
  const { code } = transformSync(exportSelector(selectorOver([blur]), "ts"), { loader: "ts" });
  const { blurProblem } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (const given of [{ k: 8 }, { k: 8, edge: "wrap" }, { k: 8, taps: 5 }]) {
    expect({ op: "blur", ...blurProblem(given) }).toEqual(blur.make(given));
  }
});

test("a file's schema must hold plain names, and defaults that can be worked out", () => {
  const text = formatSelector(selectorOver([blur]));
  expect(() => parseSelector(text.replaceAll('"pitch"', '"pitch; }"'))).toThrow("schemas.blur");
  const circular = parseSelector(text.replace('"+","k"', '"+","pitch"'));
  expect(() => exportSelector(circular, "c")).toThrow("pitch cannot follow from pitch");
});

test("a feature that is a function selects, and cannot be saved", () => {
  const isWide = ({ k }) => k > 4;
  const entries = [{ value: 1, library: { kind: "single", kernel: 0 } }];
  const selector = createSelector({ kernels, library: { kind: "map", feature: isWide, entries } });
  expect(select(selector, blur.make({ k: 8 })).kernel.name).toBe("tiled");
  expect(() => formatSelector(selector)).toThrow("(isWide) cannot be saved");
  expect(() => exportSelector(selector, "ts")).toThrow("isWide cannot be exported");
});

test("a file can hold every kind of field that the built-in schemas use", () => {
  const copies = builtInSchemas.schemas.map(({ op, fields }) =>
    defineSchema({ op: `my_${op}`, fields }),
  );
  const selector = selectorOver(copies);
  expect(parseSelector(formatSelector(selector)).schemas).toEqual(selector.schemas);
});
