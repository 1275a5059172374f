import { buildSpace, namesIn } from "@kernelpick/predicates";
import { fieldNames } from "@kernelpick/problem-key";
import type { Configuration, Size } from "../kernel.js";
import { storageBytes } from "../storage.js";
import { DefinitionError, type KernelDefinition } from "./definition.js";

const required = [
  ...["name", "language", "source", "parameters", "default"],
  ...["sizes", "problems", "buffers", "reference"],
];
const optional = [
  "entry",
  "includes",
  "compilerOptions",
  "constraints",
  "scalars",
  "launch",
  "tolerance",
  "flops",
  "deterministic",
];
const reservedNames = ["op", "device", "count"];
const scalarTypes = ["i32", "u32", "f32", "i64", "f64"];

/** The constraints that can be decided without a problem or a device. */
export function constraintsOnParameters({
  constraints = [],
  parameters,
}: KernelDefinition): string[] {
  return constraints.filter((text) =>
    namesIn(text).every((name) => Object.hasOwn(parameters, name)),
  );
}

/** Definitions are mostly plain JavaScript, so what the types say is checked here too. */
export function validateDefinition(definition: KernelDefinition): void {
  expectFields("the definition", definition, required, optional);
  const { name, language, source, sizes, problems, reference, tolerance = {} } = definition;
  expectName("name", name);
  expect(!fieldNames(name), `name: "${name}" is built in; choose another, such as "my_${name}"`);
  expectOneOf("language", language, ["wgsl", "cuda", "wat"]);
  const isText = typeof source === "string";
  expect(isText || typeof source === "function", "source: expected text or a function");
  expect(!isText || language !== "wat", "source: WebAssembly has no constants; give a function");
  for (const field of ["includes", "compilerOptions"] as const) {
    const words = definition[field];
    if (words === undefined) continue;
    expect(language === "cuda", `${field}: only CUDA has them`);
    const isList = Array.isArray(words) && words.every((word) => typeof word === "string");
    expect(isList, `${field}: expected a list of strings`);
  }

  expectList("sizes", sizes);
  for (const size of sizes) expectName("sizes", size);
  expectList("problems", problems);
  for (const [index, problem] of problems.entries()) {
    expectFields(`problems[${index}]`, problem, sizes, ["count"]);
    for (const [field, value] of Object.entries(problem)) {
      expectAmount(`problems[${index}].${field}`, value);
    }
  }
  expectFields("tolerance", tolerance, [], ["absolute", "relative"]);
  for (const [field, value] of Object.entries(tolerance)) expectAmount(`tolerance.${field}`, value);

  validateParameters(definition);
  validateConfiguration("default", definition.default, definition);
  if (typeof reference !== "function") validateConfiguration("reference", reference, definition);
  validateArguments(definition);
}

function validateParameters(definition: KernelDefinition): void {
  const { parameters, sizes, constraints = [] } = definition;
  expectFields("parameters", parameters, [], Object.keys(parameters ?? {}));
  for (const [name, values] of Object.entries(parameters)) {
    expectName("parameters", name);
    expect(!sizes.includes(name), `parameters: "${name}" is also a size`);
    expectList(`parameters.${name}`, values);
  }
  expect(Array.isArray(constraints), "constraints: expected a list of expressions");
  for (const constraint of constraints) expectSize("constraints", constraint, namesOf(definition));
  const { emptiedBy } = buildSpace({
    parameters,
    constraints: constraintsOnParameters(definition),
  });
  expect(!emptiedBy, `constraints: no configuration is left by "${emptiedBy}"`);
}

function validateConfiguration(
  place: string,
  given: Configuration,
  definition: KernelDefinition,
): void {
  expectFields(place, given, Object.keys(definition.parameters), []);
  for (const [name, values] of Object.entries(definition.parameters)) {
    expectOneOf(`${place}.${name}`, given[name], values);
  }
  const parameters = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, [value]]),
  );
  const { emptiedBy } = buildSpace({
    parameters,
    constraints: constraintsOnParameters(definition),
  });
  expect(!emptiedBy, `${place}: it breaks the constraint "${emptiedBy}"`);
}

function validateArguments(definition: KernelDefinition): void {
  const { buffers, scalars = {}, launch, language, sizes, flops = 0 } = definition;
  const names = namesOf(definition);
  expectSize("flops", flops, sizes);
  for (const [name, buffer] of Object.entries(buffers)) {
    const place = `buffers.${name}`;
    expectName("buffers", name);
    expectFields(place, buffer, ["length"], ["type", "access", "fill"]);
    expectOneOf(`${place}.type`, buffer.type ?? "f32", Object.keys(storageBytes));
    expectOneOf(`${place}.access`, buffer.access ?? "read", ["read", "write", "read-write"]);
    expectSize(`${place}.length`, buffer.length, sizes);
  }
  const written = Object.values(buffers).some(({ access = "read" }) => access !== "read");
  expect(
    written,
    'buffers: none has the access "write" or "read-write", so nothing can be checked',
  );
  for (const [name, scalar] of Object.entries(scalars)) {
    const { type, value } = typeof scalar === "string" ? { type: scalar, value: name } : scalar;
    expectOneOf(`scalars.${name}`, type, scalarTypes.slice(0, language === "wgsl" ? 3 : undefined));
    expectSize(`scalars.${name}`, value, names);
  }
  if (language === "wat") return;
  const isCuda = language === "cuda";
  expectFields(
    "launch",
    launch,
    isCuda ? ["grid", "block"] : ["grid"],
    isCuda ? ["sharedBytes"] : [],
  );
  const { grid = [], block = [1], sharedBytes = 0 } = launch ?? {};
  expectAxes("launch.grid", grid, names);
  expectAxes("launch.block", block, Object.keys(definition.parameters));
  expectSize("launch.sharedBytes", sharedBytes, names);
}

function namesOf({ parameters, sizes }: KernelDefinition): string[] {
  return [...Object.keys(parameters), ...sizes, "device"];
}

function expect(condition: boolean, message: string): void {
  if (!condition) throw new DefinitionError(message);
}

function expectFields(
  place: string,
  value: unknown,
  needed: readonly string[],
  allowed: readonly string[],
): void {
  expect(typeof value === "object" && value !== null, `${place}: expected an object, not ${value}`);
  const [given, known] = [Object.keys(value as object), [...needed, ...allowed]];
  const unknown = given.find((field) => !known.includes(field));
  expect(!unknown, `${place}: unknown field "${unknown}"; there are ${known.join(", ")}`);
  const missing = needed.find((field) => !given.includes(field));
  expect(!missing, `${place}: "${missing}" is missing`);
}

function expectName(place: string, name: string): void {
  const valid = /^[a-z]\w*$/i.test(name) && !reservedNames.includes(name);
  const rule = `letters, digits and _, other than ${reservedNames.join(", ")}`;
  expect(valid, `${place}: "${name}" cannot be a name; use ${rule}`);
}

function expectOneOf(place: string, value: unknown, options: readonly unknown[]): void {
  expect(options.includes(value), `${place}: ${value} is not one of ${options.join(", ")}`);
}

function expectList(place: string, value: unknown): void {
  expect(Array.isArray(value) && value.length > 0, `${place}: expected a list of one or more`);
}

function expectAmount(place: string, value: unknown): void {
  expect(
    Number.isFinite(value) && Number(value) >= 0,
    `${place}: ${value} is not a number from 0 up`,
  );
}

function expectAxes(place: string, axes: readonly Size[], names: readonly string[]): void {
  expectList(place, axes);
  expect(axes.length <= 3, `${place}: there are three axes, not ${axes.length}`);
  for (const size of axes) expectSize(place, size, names);
}

function expectSize(place: string, size: Size, names: readonly string[]): void {
  if (typeof size === "number") return;
  expect(typeof size === "string", `${place}: expected a number or an expression in a string`);
  const unknown = namesIn(size).find((name) => !names.includes(name));
  expect(
    !unknown,
    `${place}: unknown name "${unknown}" in "${size}"; there are ${names.join(", ")}`,
  );
}
