import { equal, evaluateExpression, holds, includes, satisfies } from "@kernelpick/predicates";
import { kernelsIn, type Library } from "../library.js";
import { selectorSchemas } from "../schemas.js";
import type { Selector, SelectorDevice } from "../selector.js";
import { cDialect } from "./c.js";
import type { Dialect, Fact, Lines, Section } from "./dialect.js";
import { exportedPart } from "./exported-part.js";
import { fieldsOf } from "./fields.js";
import {
  aimedAt,
  type GenerateKernel,
  type Written,
  writeLauncher,
} from "./launcher/write-launcher.js";
import { binary, literal, lowerFeature } from "./lower.js";
import { writeOffer } from "./offer.js";
import { atom, type Scope } from "./printer.js";
import { pythonDialect } from "./python.js";
import { SectionWriter } from "./section-writer.js";
import { writeTable } from "./tables.js";
import { inert, Names, paragraphs } from "./text.js";
import { writeForest, writeTree } from "./trees.js";
import { typeScriptDialect } from "./typescript.js";

/** What a selector can be exported as: a TypeScript module, a C header or a Python module. */
export type ExportLanguage = "ts" | "c" | "python";

/** What else an export may hold. */
export interface ExportOptions {
  /**
   * Adds the kernels that this generates, and a launcher: for a `GPUDevice` in TypeScript, and for
   * CUDA in C and Python.
   */
  readonly withKernels?: GenerateKernel;
}

const dialects: Record<ExportLanguage, () => Dialect> = {
  ts: typeScriptDialect,
  c: cDialect,
  python: pythonDialect,
};

function writeLibrary(library: Library, writer: SectionWriter): string {
  const { dialect, printer } = writer;
  switch (library.kind) {
    case "single":
      return writer.offer(String(library.kernel));
    case "planner":
      return dialect.planned;
    case "rows": {
      const body = library.rows.flatMap(({ predicate, library: child, label }) => {
        const lines = writer.guarded(writer.condition(predicate), () =>
          writer.attempt(writeLibrary(child, writer)),
        );
        return label && lines.length > 0 ? [...dialect.comment(inert(label)), ...lines] : lines;
      });
      return dialect.call(writer.define("rows", writer.attempts(body)));
    }
    case "map": {
      const body = library.entries.flatMap(({ value, library: child }) => {
        const test = printer.print(binary(lowerFeature(library.feature), "==", literal(value)));
        return writer.guarded(test, () => writer.attempt(writeLibrary(child, writer)));
      });
      return dialect.call(writer.define("map", writer.attempts(body)));
    }
    case "table":
      return writeTable(library, writer, writeLibrary);
    case "forest":
      return writeForest(library, writer, writeLibrary);
    case "fallback":
      return writeTree(
        { kind: "tree", features: [], splits: [], leaves: [library.kernels] },
        writer,
      );
    case "tree":
      return writeTree(library, writer);
  }
}

/** A selector that starts with a map on `op` gets a function for each operation. */
function operationsOf({ library }: Selector): { op?: string; library: Library }[] {
  if (library.kind !== "map" || library.feature !== "op" || library.entries.length === 0)
    return [{ library }];
  return library.entries.map((entry) => ({ op: String(entry.value), library: entry.library }));
}

function valueOn(device: SelectorDevice | undefined, fact: Fact): number | boolean {
  const property = ["device", ...fact.path].join(".");
  if (fact.kind !== "number")
    return holds((fact.kind === "is" ? equal : includes)(property, fact.word), { device });
  const isKnown = holds(satisfies(`${property} + 0 == ${property}`), { device });
  return isKnown ? Number(evaluateExpression(property, { device })) : Number.NaN;
}

/**
 * Writes a selector as source that needs no library and chooses as {@link select} does. Its list of
 * kernels is in the selector's order, less the last resorts for calls unlike the workload's.
 *
 * @param given - The selector to write.
 * @param language - The language of the source.
 * @param options - A generator of kernels, to add them and a launcher.
 * @throws {@link SelectorError} if a hand-built selector holds what the language cannot say.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { writeFile } from "node:fs/promises";
 * import { exportSelector, parseSelector } from "@kernelpick/selector";
 *
 * const selector = parseSelector(readFileSync("kernelpick-out/selector.json", "utf8"));
 * await writeFile("select_kernel.h", exportSelector(selector, "c"));
 * ```
 */
export function exportSelector(
  given: Selector,
  language: ExportLanguage,
  { withKernels }: ExportOptions = {},
): string {
  const selector = exportedPart(withKernels ? aimedAt(given, language) : given);
  return writeSelector(selector, language, (written) =>
    withKernels ? writeLauncher(selector, language, written, withKernels) : [],
  );
}

/** A selector's source, followed by whatever `writeRest` makes of its sections. */
export function writeSelector(
  selector: Selector,
  language: ExportLanguage,
  writeRest: (written: Written) => Lines,
): string {
  const dialect = dialects[language]();
  const facts = new Map<string, Fact>();
  const factNames = new Names();
  const fact: Scope["fact"] = (path, question) => {
    const words = question ? [...path, question.kind, question.word] : ["device", ...path];
    const name = factNames.of(JSON.stringify(words), words.join(" "));
    facts.set(name, { name, path, ...(question ?? { kind: "number" }) });
    return atom(dialect.fact(name), question ? "boolean" : "real");
  };
  const schemas = selectorSchemas(selector);
  const sectionNames = new Names();
  const served = operationsOf(selector).map(({ op, library }): [Section, Library] => {
    const wish =
      op === undefined || selector.columns ? "kernel" : op.toLowerCase().replace(/[\W_]/g, "");
    const name = sectionNames.of(op ?? "", wish).replace("_", "");
    const kernels = [...new Set(kernelsIn(library))].sort((a, b) => a - b);
    const schema = op === undefined ? undefined : schemas.get(op);
    const { fields, hasDefaults } = fieldsOf(selector, schema, library, kernels, dialect);
    const writer = new SectionWriter(name, dialect, selector.kernels, fields, op, fact);
    if (kernels.length > 0) writeOffer(kernels, writer);
    const root = writeLibrary(library, writer);
    const { definitions } = writer;
    return [{ name, fields, hasDefaults, operands: schema?.operands, root, definitions }, library];
  });
  // Before the file, which declares the words and helpers that were used.
  const rest = writeRest({ dialect, sections: served });
  const sections = served.map(([section]) => section);
  const tuned = [...facts.values()].map((one) => ({
    ...one,
    tuned: valueOn(selector.devices[0], one),
  }));
  const selection = dialect.file({ kernels: selector.kernels, facts: tuned, sections });
  return `${paragraphs([selection, rest]).join("\n")}\n`;
}
