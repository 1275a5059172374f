import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { SelectorKernel } from "../selector.js";
import type { Lines } from "./dialect.js";
import type { Code } from "./printer.js";
import type { SectionWriter } from "./section-writer.js";

/** JavaScript engines do not optimise a long function, and Python tries its cases one by one. */
const mostPerFunction = 24;
/** Fewer clauses than this are not worth a function. */
const leastShared = 4;

/** A kernel's position, and its predicate. */
interface Guard {
  readonly kernel: number;
  readonly test: Code;
}

/** Kernels that differ only in their tiles have the same clauses but for the last. Those become a function. */
function sharingClauses(guards: readonly Guard[], writer: SectionWriter): Guard[] {
  const { dialect } = writer;
  const leading = ({ test }: Guard): readonly string[] => test.conjuncts?.slice(0, -1) ?? [];
  const groups = [...groupBy(guards, (guard) => leading(guard).join()).values()];
  return groups
    .flatMap((alike) => {
      const clauses = leading(alike[0] as Guard);
      if (alike.length < 2 || clauses.length < leastShared) return alike;
      const words = writer.define("suits", [
        ...dialect.when(clauses, dialect.give("1")),
        ...dialect.give("0"),
      ]);
      return alike.map(({ kernel, test }) => {
        const conjuncts = [dialect.call(words), ...(test.conjuncts?.slice(-1) ?? [])];
        return { kernel, test: { ...test, conjuncts } };
      });
    })
    .sort((first, second) => first.kernel - second.kernel);
}

/** One case for each distinct predicate of some kernels. */
function casesOf(guards: readonly Guard[], writer: SectionWriter): Lines {
  const { dialect } = writer;
  const tested = guards.filter(({ test }) => test.value !== true);
  const cases = [...groupBy(tested, ({ test }) => test.text).values()].map((alike) => ({
    values: alike.map(({ kernel }) => kernel),
    body: [
      ...writer.guarded((alike[0] as Guard).test, () => dialect.give("kernel")),
      ...dialect.give(dialect.none),
    ],
  }));
  return cases.length > 0 ? dialect.choose("kernel", cases) : [];
}

/** Halves the kernels until each part is small enough for a function of its own. */
function dispatchAmong(guards: readonly Guard[], writer: SectionWriter): Lines {
  const { dialect } = writer;
  if (guards.length <= mostPerFunction) {
    const cases = casesOf(guards, writer);
    if (cases.length === 0) return dialect.give("kernel");
    const words = writer.define("guards", [...cases, ...dialect.give("kernel")], {
      parameter: "kernel",
    });
    return dialect.give(dialect.call(words, "kernel"));
  }
  const middle = guards.length >> 1;
  return [
    ...dialect.when(
      `kernel < ${guards[middle]?.kernel}`,
      dispatchAmong(guards.slice(0, middle), writer),
    ),
    ...dispatchAmong(guards.slice(middle), writer),
  ];
}

/** The function that every library goes through. `kernels` are in ascending order. */
export function writeOffer(kernels: readonly number[], writer: SectionWriter): void {
  const { dialect } = writer;
  const guards = kernels.map((kernel) => ({
    kernel,
    test: writer.condition((writer.kernels[kernel] as SelectorKernel).predicate),
  }));
  const body = [
    ...dialect.when(dialect.isUnusable, dialect.give(dialect.none)),
    ...dispatchAmong(sharingClauses(guards, writer), writer),
  ];
  writer.define("offer", body, { parameter: "kernel" });
}
