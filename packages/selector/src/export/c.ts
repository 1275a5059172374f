import type { FieldValue } from "@kernelpick/problem-key";
import { block, braces } from "./braces.js";
import {
  helpers,
  kernelsText,
  memberNames,
  numberLiteral,
  structure,
  targetText,
  wordsText,
} from "./c-declarations.js";
import type {
  Builtin,
  Dialect,
  Field,
  HashTerm,
  Lines,
  Program,
  Section,
  Table,
  ValueType,
} from "./dialect.js";
import { fill, indent, mentions, Names, paragraphs, preface } from "./text.js";

const types: Record<ValueType, string> = {
  integer: "int64_t",
  real: "double",
  boolean: "bool",
  word: "kernelpick_word",
};

const global = (words: string): string => `kernelpick_${words.replaceAll(" ", "_")}`;

function builtinText(name: Builtin, operands: readonly string[]): string {
  if (name === "float32") return `(float)(${operands[0]})`;
  if (/\W/.test(name))
    return `(double)(${operands.map((one) => `(int64_t)(${one})`).join(` ${name} `)})`;
  return `${name in helpers ? global(name) : name}(${operands.join(", ")})`;
}

function functionText(head: string, section: string, first: readonly string[], body: Lines): Lines {
  const unused = ["problem", "target", "usable"].filter((name) => !mentions(body, name));
  const parameters = [
    ...first,
    `const ${global(`${section} problem`)} *problem`,
    "const kernelpick_target *target",
    "const bool *usable",
  ];
  return [
    `static inline ${head}(`,
    ...block(`    ${parameters.join(", ")})`, [
      ...(unused.length > 0 ? [unused.map((name) => `(void)${name};`).join(" ")] : []),
      ...body,
    ]),
  ];
}

/** A table is one array of rows, and another that says where each group starts. */
function tableText({ name, columns, groups }: Table, literal: Dialect["literal"]): Lines {
  const isList = columns.length === 1;
  let start = 0;
  const starts = [0, ...groups.map(({ length }) => (start += length))];
  const rows = isList
    ? groups.flatMap((group) => fill(group.flat().map(literal)))
    : groups.flat().map((row) => `{${row.map(literal).join(", ")}},`);
  return [
    `static const ${isList ? "int" : "double"} ${global(name)}[]${isList ? "" : `[${columns.length}]`} = {`,
    ...indent(rows),
    "};",
    `static const int ${global(name)}_starts[] = {`,
    ...indent(fill(starts.map(String))),
    "};",
  ];
}

/** A program may fill a struct by position, so its order must outlast changes to the defaults. */
function asDeclared(fields: readonly Field[]): Field[] {
  return fields.toSorted((first, second) => (first.place ?? 0) - (second.place ?? 0));
}

function maker({ name, fields }: Section): Lines {
  const type = global(`${name} problem`);
  const parameters = fields
    .filter(({ isBasic }) => isBasic)
    .map((field) => `${types[field.type]} ${field.name}`);
  return [
    "// A problem with the usual values in its other fields, which may then be changed.",
    `static inline ${type} ${global(name)}(`,
    ...block(`    ${parameters.join(", ")})`, [
      ...fields.flatMap((field) =>
        field.isBasic ? [] : `const ${types[field.type]} ${field.name} = ${field.fallback};`,
      ),
      `const ${type} problem = {`,
      ...indent(fill(asDeclared(fields).map((field) => field.name))),
      "};",
      "return problem;",
    ]),
  ];
}

function sectionText(section: Section, members: Names): Lines[] {
  const { name, fields, hasDefaults, definitions, root } = section;
  return [
    structure(
      global(`${name} problem`),
      asDeclared(fields).map((field) => `${types[field.type]} ${members.of(field.name)};`),
    ),
    hasDefaults ? maker(section) : [],
    ...definitions,
    [
      "// The best kernel for a problem, or NULL. `target` and `usable` may be NULL.",
      ...functionText(
        `const kernelpick_kernel *${global(`select ${name}`)}`,
        name,
        [],
        [
          "if (!target) target = &kernelpick_tuned_target;",
          `const int found = ${root};`,
          "return found < 0 ? NULL : &kernelpick_kernels[found];",
        ],
      ),
    ],
  ];
}

export function cDialect(): Dialect {
  const used = new Set<string>();
  const members = memberNames();
  const words = new Names((name) => name === "KERNELPICK_OTHER" || name === "KERNELPICK");
  const literal = (value: FieldValue): string =>
    typeof value === "string"
      ? words.of(value, `kernelpick ${value}`.toUpperCase())
      : numberLiteral(value);
  return {
    ...braces,
    operators: { and: "&&", or: "||", not: "!", "==": "==", "!=": "!=" },
    literal,
    none: "kernelpick_none",
    planned: "kernelpick_planned",
    field: ({ name }) => `problem->${members.of(name)}`,
    fact: (name) => `target->${name}`,
    isUnusable: "usable && !usable[kernel]",
    builtin(name: Builtin, operands: readonly string[]): string {
      used.add(name);
      if (name === "modulo") used.add("floor");
      return builtinText(name, operands);
    },
    toReal: (operand) => `(double)${operand}`,
    bucket(terms: readonly HashTerm[], count: number): string {
      const products = terms.map(({ text, type, multiplier }) => {
        if (type === "integer") return `(uint32_t)${text} * ${multiplier}`;
        used.add("min");
        return `(uint32_t)(int64_t)kernelpick_min(${text}, 9e18) * ${multiplier}`;
      });
      return `(int)((${products.join(" + ")}) % ${count})`;
    },
    declare: (name, type, value, changes) => [
      `${changes ? "" : "const "}${type === "real" ? "double" : "int"} ${name} = ${value};`,
    ],
    eachRow({ name, columns }: Table, group: string, body: Lines): Lines {
      const starts = `${global(name)}_starts`;
      const row = `const ${columns.length === 1 ? "int " : "double *"}row = ${global(name)}[at];`;
      return block(`for (int at = ${starts}[${group}]; at < ${starts}[${group} + 1]; at++)`, [
        row,
        ...body,
      ]);
    },
    cell({ columns }: Table, column: number): string {
      if (columns.length === 1) return "row";
      return columns[column] === "real"
        ? `row[${column}]`
        : `(${columns[column] === "word" ? types.word : "int"})row[${column}]`;
    },
    table: (table) => tableText(table, literal),
    define: ({ words: name, section, parameter, isReal }, body) =>
      functionText(
        `${isReal ? "double" : "int"} ${global(name)}`,
        section,
        parameter ? [`int ${parameter}`] : [],
        body,
      ),
    call: (name, argument) =>
      `${global(name)}(${argument ? `${argument}, ` : ""}problem, target, usable)`,
    file({ kernels, facts, sections }: Program): Lines {
      const usage = sections.map(
        ({ name }) =>
          `const kernelpick_kernel *kernel = ${global(`select ${name}`)}(&problem, NULL, NULL);`,
      );
      const includes = ["math", "stdbool", "stddef", "stdint", "string"].map(
        (name) => `#include <${name}.h>`,
      );
      return paragraphs([
        preface(usage).map((line) => `// ${line}`.trimEnd()),
        ["#ifndef KERNELPICK_SELECTOR_H_", "#define KERNELPICK_SELECTOR_H_"],
        includes,
        ...kernelsText(kernels),
        ...wordsText(words),
        ...targetText(facts),
        ...Object.entries(helpers).map(([name, lines]) => (used.has(name) ? lines : [])),
        ...sections.flatMap((section) => sectionText(section, members)),
        ["#endif"],
      ]);
    },
  };
}
