// The types, kernel list and helpers that open a C header.
import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { block } from "./braces.js";
import type { Builtin, Fact, Lines, Program } from "./dialect.js";
import { indent, Names, numberText } from "./text.js";
import { typeSpellings } from "./type-spellings.js";

/** Keywords of C and C++, and macros of their usual headers. */
const keywords = new Set(
  `alignas alignof and asm auto bool break case catch char class compl complex concept const constexpr
  continue decltype default delete do double else enum errno explicit export extern false float for
  friend goto if inline int linux long mutable namespace new noexcept not nullptr operator or private
  protected public register requires restrict return short signed sizeof static stderr stdin stdout
  struct switch template this throw true try typedef typeid typename typeof union unix unsigned using
  virtual void volatile while xor I`.split(/\s+/),
);

export function memberNames(): Names {
  return new Names((name) => keywords.has(name) || /^[A-Z\d_]{3,}$|_t$/.test(name));
}

/** Octal escapes end after three digits, and a question mark could start a trigraph. */
export function quoted(text: string): string {
  const escaped = Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    return /[ -~]/.test(character) && !/["\\?]/.test(character)
      ? character
      : `\\${byte.toString(8).padStart(3, "0")}`;
  });
  return `"${escaped.join("")}"`;
}

export function numberLiteral(value: number | boolean): string {
  return Number.isNaN(value)
    ? "NAN"
    : typeof value === "number"
      ? numberText(value)
      : String(value);
}

/** A struct, with a member in any case, as C has no empty ones. */
export function structure(name: string, members: Lines): Lines {
  return [
    "typedef struct {",
    ...indent(members.length > 0 ? members : ["char unused;"]),
    `} ${name};`,
  ];
}

const helper = (head: string, ...body: string[]): Lines =>
  block(`static inline double kernelpick_${head}`, body);

/** The common ones are written out, so that they are inlined and need no maths library. */
export const helpers: Partial<Record<Builtin, Lines>> = {
  min: helper("min(double a, double b)", "return a < b ? a : b;"),
  max: helper("max(double a, double b)", "return a > b ? a : b;"),
  abs: helper("abs(double x)", "return x < 0 ? -x : x;"),
  floor: helper(
    "floor(double x)",
    "const double whole = x > -9e18 && x < 9e18 ? (double)(int64_t)x : x;",
    "return whole > x ? whole - 1 : whole;",
  ),
  ceil: helper(
    "ceil(double x)",
    "const double whole = x > -9e18 && x < 9e18 ? (double)(int64_t)x : x;",
    "return whole + (whole < x);",
  ),
  ceilDivide: block("static inline int64_t kernelpick_ceilDivide(uint64_t size, uint64_t extent)", [
    "return (int64_t)((size + extent - 1) / extent);",
  ]),
  times: block("static inline int64_t kernelpick_times(uint64_t a, uint64_t b)", [
    "return (int64_t)(a * b);",
  ]),
  modulo: helper(
    "modulo(double x, double divisor)",
    "return x - divisor * kernelpick_floor(x / divisor);",
  ),
  logRatio: helper("logRatio(double p, double q)", "return p == q ? 0 : fabs(log(p / q));"),
};

export function wordsText(words: Names): Lines[] {
  const entries = words.entries();
  const names = new Map(entries);
  const others = typeSpellings.flatMap(([spelling, type]): typeof entries => {
    const name = names.get(type);
    return name && !names.has(spelling) ? [[spelling, name]] : [];
  });
  return [
    [
      "// The values of a problem's text fields.",
      "typedef enum {",
      ...indent(["KERNELPICK_OTHER,", ...entries.map(([, name]) => `${name},`)]),
      "} kernelpick_word;",
    ],
    block("static inline kernelpick_word kernelpick_word_of(const char *text)", [
      ...[...entries, ...others].map(
        ([word, name]) => `if (strcmp(text, ${quoted(word)}) == 0) return ${name};`,
      ),
      ...(entries.length === 0 ? ["(void)text;"] : []),
      "return KERNELPICK_OTHER;",
    ]),
  ];
}

function parameterText([name, value]: [string, FieldValue]): string {
  return `{${quoted(name)}, ${typeof value === "string" ? `0, ${quoted(value)}` : `${numberText(Number(value))}, NULL`}},`;
}

export function kernelsText(kernels: readonly SelectorKernel[]): Lines[] {
  const parameters = kernels.map((kernel) => Object.entries(kernel.parameters ?? {}));
  let start = 0;
  const rows = kernels.map(({ name, family = "", variant = "", vendor = false }, at) => {
    const count = parameters[at]?.length ?? 0;
    start += count;
    return `{${[name, family, variant].map(quoted).join(", ")}, ${vendor}, ${count}, kernelpick_parameters + ${start - count}},`;
  });
  return [
    structure("kernelpick_parameter", [
      "const char *name;",
      "double number; // A flag is 0 or 1.",
      "const char *text; // NULL unless the value is text.",
    ]),
    structure("kernelpick_kernel", [
      "const char *name, *family, *variant;",
      "bool vendor;",
      "int parameter_count;",
      "const kernelpick_parameter *parameters;",
    ]),
    [
      "static const kernelpick_parameter kernelpick_parameters[] = {",
      ...indent([
        ...parameters.flatMap((list) => (list.length > 0 ? list.map(parameterText).join(" ") : [])),
        "{NULL, 0, NULL},",
      ]),
      "};",
    ],
    [
      `enum { kernelpick_kernel_count = ${kernels.length}, kernelpick_none = -1, kernelpick_planned = -2 };`,
    ],
    [
      "static const kernelpick_kernel kernelpick_kernels[] = {",
      ...indent([...rows, "{NULL, NULL, NULL, false, 0, NULL},"]),
      "};",
    ],
  ];
}

export function targetText(facts: Program["facts"]): Lines[] {
  const names = memberNames();
  const memberOf = ({ kind, path }: Fact): string => names.of(`${kind} ${path}`, path.join("_"));
  const declarations = { number: "double ", is: "const char *", has: "const char *const *" };
  const members = facts.map((fact) => `${declarations[fact.kind]}${memberOf(fact)};`);
  const value = (fact: Fact): string => {
    const member = `device->${memberOf(fact)}`;
    return fact.kind === "number"
      ? member
      : `kernelpick_${fact.kind}(${member}, ${quoted(fact.word)})`;
  };
  return [
    [
      "// A device, as kernelpick describes it. A list ends with NULL.",
      ...structure("kernelpick_device", [...new Set(members)]),
    ],
    [
      "// What the selector needs to know of a device.",
      ...structure(
        "kernelpick_target",
        facts.map(({ name, kind }) => `${kind === "number" ? "double" : "bool"} ${name};`),
      ),
    ],
    [
      `static const kernelpick_target kernelpick_tuned_target = {${facts.map(({ tuned }) => numberLiteral(tuned)).join(", ") || "0"}};`,
    ],
    block("static inline bool kernelpick_is(const char *text, const char *word)", [
      "return text && strcmp(text, word) == 0;",
    ]),
    block("static inline bool kernelpick_has(const char *const *list, const char *word)", [
      "while (list && *list && !kernelpick_is(*list, word)) list++;",
      "return list && *list;",
    ]),
    [
      "// Call it once, and keep the result.",
      ...block(
        "static inline kernelpick_target kernelpick_target_of(const kernelpick_device *device)",
        [
          "kernelpick_target target = kernelpick_tuned_target;",
          ...(facts.length > 0
            ? facts.map((fact) => `target.${fact.name} = ${value(fact)};`)
            : ["(void)device;"]),
          "return target;",
        ],
      ),
    ],
  ];
}
