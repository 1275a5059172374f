import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import type { Builtin, Dialect, Fact, Lines, Program, Section, Table } from "./dialect.js";
import { chain, fill, indent, numberText, paragraphs, preface } from "./text.js";
import { typeSpellings } from "./type-spellings.js";

const step = "    ";

function block(head: string, body: Lines): Lines {
  return [`${head}:`, ...indent(body, step)];
}

function literal(value: FieldValue): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return Number.isNaN(value) ? "math.nan" : numberText(value);
  const escaped = (character: string): string =>
    `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/gu, escaped);
}

const snake = (words: string): string => words.replaceAll(" ", "_");

const helpers: Partial<Record<Builtin, Lines>> = {
  float32: block("def _float32(value)", ['return array("f", (value,))[0]']),
  logRatio: block("def _log_ratio(p, q)", [
    ...block("if p == q", ["return 0"]),
    "return abs(math.log(p / q)) if p * q > 0 else math.inf",
  ]),
};

const typeNamer: Lines[] = [
  [
    "_TYPES = {",
    ...indent(
      fill(
        typeSpellings.map((pair) => pair.map(literal).join(": ")),
        88,
      ),
      step,
    ),
    "}",
  ],
  block("def _type_named(given)", [
    '"""Also takes a dtype of PyTorch\'s."""',
    'return given and _TYPES.get(str(given).replace("torch.", ""), given)',
  ]),
];

function builtinText(name: Builtin, operands: readonly string[]): string {
  if (name === "ceilDivide") return `math.ceil(${operands.join(" / ")})`;
  if (name === "times") return `(${operands.join(" * ")})`;
  if (name === "modulo") return `(${operands.map((one) => `(${one})`).join(" % ")})`;
  if (/\W/.test(name)) return `(${operands.map((one) => `int(${one})`).join(` ${name} `)})`;
  const spelt: Partial<Record<Builtin, string>> = {
    float32: "_float32",
    logRatio: "_log_ratio",
    min: "min",
    max: "max",
    abs: "abs",
  };
  return `${spelt[name] ?? `math.${name}`}(${operands.join(", ")})`;
}

function kernelText({ name, family, variant, parameters = {}, vendor }: SelectorKernel): string {
  const entries = Object.entries(parameters).map(
    ([key, value]) => `${literal(key)}: ${literal(value)}`,
  );
  const optional = Object.entries({ family, variant, vendor }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${literal(value)}`,
  );
  return `Kernel(${[literal(name), `{${entries.join(", ")}}`, ...optional].join(", ")}),`;
}

function factText(fact: Fact): string {
  const value = `_read(device, ${fact.path.map(literal).join(", ")})`;
  if (fact.kind === "number") return value;
  return fact.kind === "is"
    ? `${value} == ${literal(fact.word)}`
    : `${literal(fact.word)} in (${value} or ())`;
}

function targetText(facts: Program["facts"]): Lines[] {
  const target = (value: (fact: Program["facts"][number]) => string): string[] =>
    indent(
      facts.map((fact) => `${fact.name}=${value(fact)},`),
      step,
    );
  return [
    [
      "# What the selector needs to know of the first device that it was tuned on.",
      "TUNED_TARGET = SimpleNamespace(",
      ...target(({ tuned }) => literal(tuned)),
      ")",
    ],
    block("def _read(value, *path)", [
      ...block("for name in path", [
        "value = value.get(name) if isinstance(value, dict) else None",
      ]),
      "return value",
    ]),
    block("def target_of(device)", [
      '"""Reads a device\'s description, a dict laid out as kernelpick\'s. Call it once."""',
      "return SimpleNamespace(",
      ...target((fact) => (fact.kind === "number" ? `_or_nan(${factText(fact)})` : factText(fact))),
      ")",
    ]),
    facts.some(({ kind }) => kind === "number")
      ? block("def _or_nan(value)", ["return math.nan if value is None else value"])
      : [],
  ];
}

function maker({ name, fields }: Section): Lines {
  const parameters = fields.map((field) => (field.fallback ? `${field.name}=None` : field.name));
  const ordered = [
    ...parameters.filter((one) => !one.includes("=")),
    "*",
    ...parameters.filter((one) => one.includes("=")),
  ];
  return [
    `def ${name}_problem(`,
    ...indent(fill(ordered, 88), step),
    ...block(")", [
      '"""Fills in the fields that are left out."""',
      ...fields.flatMap((field) =>
        field.isElementType ? `${field.name} = _type_named(${field.name})` : [],
      ),
      ...fields.flatMap((field) =>
        field.fallback
          ? `${field.name} = ${field.fallback} if ${field.name} is None else ${field.name}`
          : [],
      ),
      "return dict(",
      ...indent(
        fill(
          fields.map((field) => `${field.name}=${field.name}`),
          88,
        ),
        step,
      ),
      ")",
    ]),
  ];
}

function sectionText(section: Section): Lines[] {
  const { name, hasDefaults, definitions, root } = section;
  return [
    hasDefaults ? maker(section) : [],
    ...definitions,
    block(`def select_${name}(problem, target=TUNED_TARGET, usable=None)`, [
      '"""The best kernel for a problem, which is a mapping of its fields; or None."""',
      `found = ${root}`,
      "return None if found < 0 else KERNELS[found]",
    ]),
  ];
}

const tableName = ({ name }: Table): string => `_${snake(name).toUpperCase()}`;

function tableText(table: Table): Lines {
  const rowText = (row: readonly FieldValue[]): string =>
    row.length === 1 ? row.map(literal).join() : `(${row.map(literal).join(", ")})`;
  const items = table.groups.map((rows) => `[${rows.map(rowText).join(", ")}]`);
  return [`${tableName(table)} = [`, ...indent(fill(items), step), "]"];
}

export function pythonDialect(): Dialect {
  const used = new Set<Builtin>();
  return {
    operators: { and: "and", or: "or", not: "not ", "==": "==", "!=": "!=" },
    literal,
    none: "_NONE",
    planned: "_PLANNED",
    field: ({ name, isOptional, fallback }) =>
      isOptional ? `problem.get(${literal(name)}, ${fallback})` : `problem[${literal(name)}]`,
    fact: (name) => `target.${name}`,
    isUnusable: "usable is not None and not usable[kernel]",
    builtin(name: Builtin, operands: readonly string[]): string {
      used.add(name);
      return builtinText(name, operands);
    },
    conditional: (test, whenTrue, whenFalse) => `${whenTrue} if ${test} else ${whenFalse}`,
    toReal: (operand) => operand,
    bucket: (terms, count) =>
      `int(${terms.map(({ text, multiplier }) => `${text} * ${multiplier}`).join(" + ")}) % 2**32 % ${count}`,
    comment: (text) => [`# ${text}`],
    give: (value, remark) => [`return ${value}${remark ? `  # ${remark}` : ""}`],
    declare: (name, _type, value) => [`${name} = ${value}`],
    assign: (name, value) => [`${name} = ${value}`],
    when(tests: string | readonly string[], body: Lines): Lines {
      const lines = chain(tests, "and");
      return lines.length > 1
        ? ["if (", ...indent(lines, step), ...block(")", body)]
        : block(`if ${lines[0]}`, body);
    },
    choose: (subject, cases) =>
      cases.flatMap(({ values, body }) => block(`if ${subject} in {${values.join(", ")}}`, body)),
    eachRow: (table, group, body) => block(`for row in ${tableName(table)}[${group}]`, body),
    cell: ({ columns }, column) => (columns.length === 1 ? "row" : `row[${column}]`),
    table: tableText,
    define: ({ words, parameter }, body) =>
      block(
        `def _${snake(words)}(${parameter ? `${parameter}, ` : ""}problem, target, usable)`,
        body,
      ),
    call: (words, argument) =>
      `_${snake(words)}(${argument ? `${argument}, ` : ""}problem, target, usable)`,
    file({ kernels, facts, sections }: Program): Lines {
      const usage = sections.map(
        ({ name, hasDefaults }) =>
          `kernel = select_${name}(${hasDefaults ? `${name}_problem(...)` : "problem"}[, target[, usable]])`,
      );
      const opening = [
        '"""',
        ...preface(usage),
        '"""',
        "",
        "from __future__ import annotations",
        "",
        "import math",
        "from array import array",
        "from types import SimpleNamespace",
        "from typing import NamedTuple, Optional",
      ];
      const names = sections.flatMap(({ name, hasDefaults }) => [
        ...(hasDefaults ? [`${name}_problem`] : []),
        `select_${name}`,
      ]);
      const offered = ["Kernel", "KERNELS", "TUNED_TARGET", "target_of", ...names];
      return paragraphs(
        [
          [...opening, "", "__all__ = [", ...indent(fill(offered.map(literal), 88), step), "]"],
          block("class Kernel(NamedTuple)", [
            "name: str",
            "parameters: dict",
            "family: Optional[str] = None",
            "variant: Optional[str] = None",
            "vendor: bool = False",
          ]),
          [
            "KERNELS = [",
            ...indent(kernels.map(kernelText), step),
            "]",
            "",
            "_NONE = -1",
            "_PLANNED = -2",
          ],
          ...targetText(facts),
          ...[...used].map((name) => helpers[name] ?? []),
          ...(sections.some(({ hasDefaults }) => hasDefaults) ? typeNamer : []),
          ...sections.flatMap(sectionText),
        ],
        2,
      );
    },
  };
}
