/** NVRTC has no C library. These stand in for the headers that device code commonly includes. */

const integerTypes = Object.entries({ 8: "char", 16: "short", 32: "int", 64: "long long" })
  .flatMap(([bits, type]) => [
    [`int${bits}_t`, `signed ${type}`],
    [`uint${bits}_t`, `unsigned ${type}`],
  ])
  .concat([
    ["intptr_t", "long long"],
    ["uintptr_t", "unsigned long long"],
  ])
  .map(([name, type]) => `typedef ${type} ${name}; namespace std { using ::${name}; }\n`);

function macros(values: Readonly<Record<string, string | number>>): string {
  return Object.entries(values)
    .map(([name, value]) => `#ifndef ${name}\n#define ${name} ${value}\n#endif\n`)
    .join("");
}

const integerLimits = macros({
  INT32_MIN: "(-2147483647 - 1)",
  INT32_MAX: "2147483647",
  UINT32_MAX: "4294967295u",
  INT64_MAX: "9223372036854775807ll",
  UINT64_MAX: "18446744073709551615ull",
});

/** By their C names. What NVRTC has built in, such as `printf` and `expf`, needs no declaration. */
const contents: Readonly<Record<string, string>> = {
  assert: "",
  stdio: "",
  stdlib: "",
  string: "",
  stddef: "namespace std { using ::size_t; using ::ptrdiff_t; }\n",
  stdint: integerTypes.join("") + integerLimits,
  limits: macros({ INT_MIN: "(-2147483647 - 1)", INT_MAX: "2147483647", UINT_MAX: "4294967295u" }),
  float: macros({
    FLT_MIN: "0x1p-126f",
    FLT_MAX: "0x1.fffffep127f",
    FLT_EPSILON: "0x1p-23f",
    DBL_MIN: "0x1p-1022",
    DBL_MAX: "0x1.fffffffffffffp1023",
    DBL_EPSILON: "0x1p-52",
  }),
  math: macros({
    INFINITY: "__int_as_float(0x7f800000)",
    NAN: "__int_as_float(0x7fc00000)",
    M_PI: Math.PI,
    M_E: Math.E,
    M_LOG2E: Math.LOG2E,
    M_SQRT2: Math.SQRT2,
    M_SQRT1_2: Math.SQRT1_2,
  }),
};

/** Each header's text, under both its C and its C++ name. */
export const standardHeaders: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(contents).flatMap(([name, text]) => [
    [`${name}.h`, `#pragma once\n${text}`],
    [`c${name}`, `#include <${name}.h>\n`],
  ]),
);
