import {
  builtInSchemas,
  defineSchema,
  elementTypes,
  fieldNames,
  formatProblem,
  gemmSchema,
  makeProblem,
  ProblemError,
  parseProblem,
  problemFlops,
  schemaOf,
  schemasOf,
} from "@kernelpick/problem-key";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const fields = {
  width: { role: "parallel" },
  radius: { role: "reduced", least: 1, default: 1 },
  pitch: { role: "stride", derived: ["+", "width", ["*", 2, "radius"]] },
  type: { role: "type", values: ["f32", "f16"], default: "f32" },
  edge: { role: "flag", values: ["clamp", "wrap"], aliases: { repeat: "wrap" }, default: "clamp" },
  gain: { role: "scalar", default: 1 },
};
const blur = defineSchema({
  op: "blur",
  fields,
  check: ({ width, pitch }) => pitch < width && "the rows overlap",
});

test("a schema reads text, fills in defaults and leaves them out of keys", () => {
  const problem = blur.make({ Width: "8", edge: "Repeat", type: "half", pitch: 10 });
  expect(problem).toEqual({
    op: "blur",
    width: 8,
    radius: 1,
    pitch: 10,
    type: "f16",
    edge: "wrap",
    gain: 1,
  });
  expect(blur.format(problem)).toBe("blur:width=8,type=f16,edge=wrap");
  expect(blur.sizes).toEqual(["width", "radius"]);
});

test("a derived default follows a change, and a stated value stays", () => {
  expect(blur.change(blur.make({ width: 8 }), { RADIUS: 3 }).pitch).toBe(14);
  expect(blur.change(blur.make({ width: 8, pitch: 64 }), { radius: 3 }).pitch).toBe(64);
});

test.each([
  [{}, "blur needs a value for width"],
  [{ width: 8, radios: 2 }, 'blur has no field "radios"'],
  [{ width: 8, radius: 0 }, "radius must be a whole number of at least 1, not 0"],
  [{ width: 8, type: "double" }, 'type must be one of f32, f16, not "double"'],
  [{ width: 8, gain: "loud" }, "gain must be a number"],
  [{ width: 8, pitch: 4 }, "the rows overlap"],
])("%o is refused", (given, message) => {
  expect(() => blur.make(given)).toThrow(message);
});

test("a field that is added later leaves older keys as they were", () => {
  const later = defineSchema({
    op: "blur",
    fields: { batch: { role: "parallel", default: 1 }, ...fields },
  });
  const key = blur.format(blur.make({ width: 8, gain: 0.5 }));
  const schemas = builtInSchemas.with([later]);
  expect(schemas.parseKey(key).batch).toBe(1);
  expect(schemas.format(schemas.parseKey(key))).toBe(key);
});

function valuesOf({ role, values }) {
  if (values) return values;
  if (role === "type") return elementTypes;
  if (role === "flag") return [true, false];
  return role === "scalar" ? [0, 0.5, -2] : [1, 2, 4, 32];
}

describe.each(builtInSchemas.schemas)("$op", (schema) => {
  const entries = Object.entries(schema.fields);

  test("its problems come back from their keys, and from all their fields", () => {
    const required = entries.filter(([, field]) => (field.default ?? field.derived) === undefined);
    const drawn = (some) =>
      fc.record(
        Object.fromEntries(
          some.map(([name, field]) => [
            name,
            fc.constantFrom(...(field.role === "text" ? [field.default ?? "a"] : valuesOf(field))),
          ]),
        ),
      );
    const givens = fc
      .subarray(entries, { maxLength: 2 })
      .chain((some) => drawn([...required, ...some]));
    const problems = fc.sample(givens, 200).flatMap((given) => {
      try {
        return [schema.make(given)];
      } catch (error) {
        if (error instanceof ProblemError) return [];
        throw error;
      }
    });
    expect(problems.length).toBeGreaterThan(5);
    for (const problem of problems) {
      expect(builtInSchemas.parseKey(builtInSchemas.format(problem))).toEqual(problem);
      // The queue sends problems so.
      expect(builtInSchemas.parse(formatProblem(problem))).toEqual(problem);
    }
  });
});

describe.each(builtInSchemas.schemas.map(({ op }) => op).filter((op) => !fieldNames(op)))(
  "a user's own %s",
  (op) => {
    const key = `${op}:columns=8,rows=1`;
    const own = { op, columns: 8, rows: 1 };

    test("is what it always was without a registry", () => {
      expect(parseProblem(key)).toEqual(own);
      expect(formatProblem(makeProblem(op, { rows: 1, columns: "8" }))).toBe(key);
      expect(problemFlops(own)).toBeUndefined();
    });

    test("keeps its stored keys under the registry, which refuses them as typed text", () => {
      expect(builtInSchemas.parseKey(key)).toEqual(own);
      expect(builtInSchemas.format(own)).toBe(key);
      expect(() => builtInSchemas.parse(key)).toThrow(`${op} has no field "columns"`);
    });

    test("owns the name once its family is loaded, ahead of the built-in one", () => {
      const builtIn = { name: op, sizes: [], schema: builtInSchemas.get(op) };
      expect(schemasOf([{ name: op, sizes: ["rows", "columns"] }, builtIn]).parse(key)).toEqual(
        own,
      );
    });
  },
);

test("a stored key with the built-in fields in another order is a user's", () => {
  expect(builtInSchemas.parseKey("softmax:n=8,rows=4")).toEqual({ op: "softmax", n: 8, rows: 4 });
  expect(builtInSchemas.parseKey("softmax:rows=4,n=8").type).toBe("f32");
});

test("a family without a schema gets one from its sizes, and cannot take a reserved name", () => {
  const { isOpen, fields } = schemaOf({ name: "product", sizes: ["m", "k"] });
  expect([isOpen, fields.m.role, fields.k.role]).toEqual([true, "parallel", "reduced"]);
  expect(schemaOf({ name: "gemm", sizes: ["m"] })).toBe(gemmSchema);
  expect(builtInSchemas.with([defineSchema({ op: "gemm", fields })]).get("gemm")).toBe(gemmSchema);
});
