import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { block, braces } from "./braces.js";
import type {
  Builtin,
  Dialect,
  Fact,
  Head,
  Lines,
  Program,
  Section,
  Table,
  ValueType,
} from "./dialect.js";
import { fill, indent, mentions, numberText, paragraphs, preface } from "./text.js";
import { typeSpellings } from "./type-spellings.js";

const types: Record<ValueType, string> = {
  integer: "number",
  real: "number",
  boolean: "boolean",
  word: "string",
};

const helpers: Partial<Record<Builtin, Lines>> = {
  modulo: block("function modulo(value: number, divisor: number): number", [
    "return value - divisor * Math.floor(value / divisor);",
  ]),
  logRatio: block("function logRatio(p: number, q: number): number", [
    "return p === q ? 0 : Math.abs(Math.log(p / q));",
  ]),
};

/** Text is written in ASCII, and cannot end a script element that the code is pasted into. */
function literal(value: FieldValue): string {
  if (typeof value === "number") return numberText(value);
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]|</g, escaped);
}

const isPlain = (name: string): boolean => /^[a-z]\w*$/i.test(name);
const key = (name: string): string => (isPlain(name) ? name : `[${literal(name)}]`);
const member = (name: string): string => (isPlain(name) ? `.${name}` : key(name));
const camel = (words: string): string =>
  words.replace(/ (.)/g, (_, first: string) => first.toUpperCase());
const problemType = (section: string): string => camel(` ${section} problem`);

function kernelText({ name, family, variant, parameters = {}, vendor }: SelectorKernel): string {
  const record = (fields: Readonly<Record<string, FieldValue | undefined>>): string[] =>
    Object.entries(fields).flatMap(([field, value]) =>
      value === undefined ? [] : `${key(field)}: ${literal(value)}`,
    );
  return `{ ${record({ name, family, variant, vendor }).join(", ")}, parameters: { ${record(parameters).join(", ")} } },`;
}

function factText(fact: Fact): string {
  const value = `read(device, ${fact.path.map(literal).join(", ")})`;
  if (fact.kind === "number") return `Number(${value})`;
  return fact.kind === "is"
    ? `${value} === ${literal(fact.word)}`
    : `has(${value}, ${literal(fact.word)})`;
}

function targetText(facts: Program["facts"]): Lines[] {
  const reader = block("function read(value: unknown, ...path: string[]): unknown", [
    "return path.reduce((found, name) => Object(found)[name], value);",
  ]);
  const searcher = block("function has(list: unknown, word: string): boolean", [
    "return Array.isArray(list) && list.includes(word);",
  ]);
  return [
    [
      "/** What the selector needs to know of a device. */",
      ...block(
        "export interface Target",
        facts.map(
          ({ name, kind }) => `readonly ${name}: ${kind === "number" ? "number" : "boolean"};`,
        ),
      ),
    ],
    [
      "/** The first device that the selector was tuned on. */",
      "export const tunedTarget: Target = {",
      ...indent(facts.map(({ name, tuned }) => `${name}: ${literal(tuned)},`)),
      "};",
    ],
    facts.length > 0 ? reader : [],
    facts.some(({ kind }) => kind === "has") ? searcher : [],
    [
      "/** Reads a device's description, laid out as kernelpick's. Call it once, and keep the result. */",
      ...block(`export function targetOf(${facts.length > 0 ? "" : "_"}device: object): Target`, [
        "return {",
        ...indent(facts.map((fact) => `${fact.name}: ${factText(fact)},`)),
        "};",
      ]),
    ],
  ];
}

function parameters(section: string, body: Lines, defaults: boolean): string[] {
  const named = (name: string): string => (mentions(body, name) ? name : `_${name}`);
  return [
    `${named("problem")}: ${problemType(section)}`,
    `${named("target")}: Target${defaults ? " = tunedTarget" : ""}`,
    `${named("usable")}?: Usable`,
  ];
}

const typeNamer: Lines = [
  "const typeNames = new Map<unknown, string>([",
  ...indent(fill(typeSpellings.map((pair) => `[${pair.map(literal).join(", ")}]`))),
  "]);",
];

function maker({ name, fields }: Section): Lines {
  const type = problemType(name);
  const required = fields
    .filter(({ fallback }) => fallback === undefined)
    .map((field) => literal(field.name));
  const picked = required.length > 0 ? `Pick<${type}, ${required.join(" | ")}> & ` : "";
  const renamed = fields.flatMap(({ name: field, isElementType }) =>
    isElementType ? `${field}: typeNames.get(_given.${field}) ?? _given.${field},` : [],
  );
  return [
    "/** Fills in the fields that are left out. */",
    ...block(`export function ${name}Problem(_given: ${picked}Partial<${type}>): ${type}`, [
      "const {",
      ...indent(
        fields.map((field) => `${field.name}${field.fallback ? ` = ${field.fallback}` : ""},`),
      ),
      "} = {",
      ...indent(["..._given,", ...renamed]),
      "};",
      "return {",
      ...indent(fill(fields.map((field) => field.name))),
      "};",
    ]),
  ];
}

function sectionText(section: Section): Lines[] {
  const { name, fields, hasDefaults, definitions, root } = section;
  const body = [`const found: number = ${root};`, "return found < 0 ? undefined : kernels[found];"];
  return [
    block(
      `export interface ${problemType(name)}`,
      fields.map((of) => `readonly ${key(of.name)}${of.isOptional ? "?" : ""}: ${types[of.type]};`),
    ),
    hasDefaults ? maker(section) : [],
    ...definitions,
    [
      "/** The best kernel for a problem. */",
      `export function ${camel(`select ${name}`)}(`,
      ...indent(parameters(name, body, true).map((parameter) => `${parameter},`)),
      ...block("): Kernel | undefined", body),
    ],
  ];
}

function tableText({ name, columns, groups }: Table): Lines {
  const isList = columns.length === 1;
  const type = isList ? "number" : `[${columns.map((column) => types[column]).join(", ")}]`;
  const rowText = (row: readonly FieldValue[]): string =>
    isList ? row.map(literal).join() : `[${row.map(literal).join(", ")}]`;
  const items = groups.map((rows) => `[${rows.map(rowText).join(", ")}]`);
  return [`const ${camel(name)}: ${type}[][] = [`, ...indent(fill(items)), "];"];
}

export function typeScriptDialect(): Dialect {
  const used = new Set<Builtin>();
  return {
    ...braces,
    operators: { and: "&&", or: "||", not: "!", "==": "===", "!=": "!==" },
    literal,
    none: "NONE",
    planned: "PLANNED",
    field: ({ name, isOptional, fallback }) =>
      isOptional ? `(problem${member(name)} ?? ${fallback})` : `problem${member(name)}`,
    fact: (name) => `target.${name}`,
    isUnusable: "usable && !usable[kernel]",
    builtin(name: Builtin, operands: readonly string[]): string {
      used.add(name);
      if (name === "ceilDivide") return `Math.ceil(${operands.join(" / ")})`;
      if (name === "times") return `(${operands.join(" * ")})`;
      if (/\W/.test(name))
        return `Number(${operands.map((one) => `BigInt(${one})`).join(` ${name} `)})`;
      return `${name in helpers ? name : `Math.${name === "float32" ? "fround" : name}`}(${operands.join(", ")})`;
    },
    toReal: (operand, from) => (from === "boolean" ? `Number(${operand})` : operand),
    bucket: (terms, count) =>
      `((${terms.map(({ text, multiplier }) => `Math.imul(${text}, ${multiplier})`).join(" + ")}) >>> 0) % ${count}`,
    declare: (name, _type, value, changes) => [
      changes ? `let ${name}: number = ${value};` : `const ${name} = ${value};`,
    ],
    // Leaving a `for … of` early costs a tenth of a selection.
    eachRow: ({ name }, group, body) =>
      block(`for (let at = 0, rows = ${camel(name)}[${group}]!; at < rows.length; at++)`, [
        "const row = rows[at]!;",
        ...body,
      ]),
    cell: ({ columns }, column) => (columns.length === 1 ? "row" : `row[${column}]`),
    table: tableText,
    define({ words, section, parameter }: Head, body: Lines): Lines {
      const all = [
        ...(parameter ? [`${parameter}: number`] : []),
        ...parameters(section, body, false),
      ];
      return block(`function ${camel(words)}(${all.join(", ")}): number`, body);
    },
    call: (words, argument) =>
      `${camel(words)}(${argument ? `${argument}, ` : ""}problem, target, usable)`,
    file({ kernels, facts, sections }: Program): Lines {
      const usage = sections.map(
        ({ name, hasDefaults }) =>
          `const kernel = ${camel(`select ${name}`)}(${hasDefaults ? `${name}Problem({ ... })` : "problem"}, target?, usable?);`,
      );
      const code = paragraphs(sections.flatMap(sectionText));
      return paragraphs([
        preface(usage).map((line) => `// ${line}`.trimEnd()),
        block("export interface Kernel", [
          "readonly name: string;",
          "readonly family?: string;",
          "readonly variant?: string;",
          "readonly vendor?: boolean;",
          "readonly parameters: Readonly<Record<string, number | string | boolean>>;",
        ]),
        ["export const kernels: readonly Kernel[] = [", ...indent(kernels.map(kernelText)), "];"],
        ["export type Usable = ArrayLike<boolean | number>;"],
        ["NONE", "PLANNED"].flatMap((name, at) =>
          mentions(code, name) ? `const ${name} = ${~at};` : [],
        ),
        ...targetText(facts),
        ...[...used].map((name) => helpers[name] ?? []),
        mentions(code, "typeNames") ? typeNamer : [],
        code,
      ]);
    },
  };
}
