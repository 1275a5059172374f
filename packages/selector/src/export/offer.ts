import type { SelectorKernel } from "../selector.js";
import type { Lines } from "./dialect.js";
import type { SectionWriter } from "./section-writer.js";

/** JavaScript engines do not optimise a long function, and Python tries its cases one by one. */
const mostPerFunction = 24;

/** One case for each distinct predicate of some kernels. */
function guardsOf(kernels: readonly number[], writer: SectionWriter): Lines {
  const { dialect } = writer;
  const cases = new Map<string, { values: number[]; body: Lines }>();
  for (const kernel of kernels) {
    const test = writer.condition((writer.kernels[kernel] as SelectorKernel).predicate);
    if (test.value === true) continue;
    const body = [
      ...writer.guarded(test, () => dialect.give("kernel")),
      ...dialect.give(dialect.none),
    ];
    cases.set(test.text, { values: [...(cases.get(test.text)?.values ?? []), kernel], body });
  }
  return cases.size > 0 ? dialect.choose("kernel", [...cases.values()]) : [];
}

/** Halves the kernels until each part is small enough for a function of its own. */
function dispatchAmong(kernels: readonly number[], writer: SectionWriter): Lines {
  const { dialect } = writer;
  if (kernels.length <= mostPerFunction) {
    const guards = guardsOf(kernels, writer);
    if (guards.length === 0) return dialect.give("kernel");
    const words = writer.define("guards", [...guards, ...dialect.give("kernel")], "kernel");
    return dialect.give(dialect.call(words, "kernel"));
  }
  const middle = kernels.length >> 1;
  return [
    ...dialect.when(`kernel < ${kernels[middle]}`, dispatchAmong(kernels.slice(0, middle), writer)),
    ...dispatchAmong(kernels.slice(middle), writer),
  ];
}

/** The function that every library goes through. `kernels` are in ascending order. */
export function writeOffer(kernels: readonly number[], writer: SectionWriter): void {
  const { dialect } = writer;
  const body = [
    ...dialect.when(dialect.isUnusable, dialect.give(dialect.none)),
    ...dispatchAmong(kernels, writer),
  ];
  writer.define("offer", body, "kernel");
}
