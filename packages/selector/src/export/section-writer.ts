import type { Expression, Predicate } from "@kernelpick/predicates";
import type { Feature, Library } from "../library.js";
import { SelectorError, type SelectorKernel } from "../selector.js";
import type { Dialect, Field, Head, Lines, Table } from "./dialect.js";
import { lowerFeature, lowerPredicate } from "./lower.js";
import { atom, type Code, Printer, type Scope } from "./printer.js";

const longestInline = 60;

/** Collects the tables and functions that serve one operation. */
export class SectionWriter {
  readonly definitions: Lines[] = [];
  readonly printer: Printer;
  private readonly termPrinter: Printer;
  private readonly counts = new Map<string, number>();
  private readonly terms = new Map<string, string>();

  constructor(
    readonly name: string,
    readonly dialect: Dialect,
    readonly kernels: readonly SelectorKernel[],
    private readonly fields: readonly Field[],
    private readonly op: string | undefined,
    fact: Scope["fact"],
  ) {
    const scope: Scope = { field: (field) => this.field(field), fact };
    this.printer = new Printer(dialect, scope);
    // No device holds so many tiles, and the kernels' predicates refuse them whatever a tree says.
    this.termPrinter = new Printer(dialect, { ...scope, countsMayWrap: true });
  }

  private field(name: string): Code {
    if (name === "op" && this.op !== undefined) return this.printer.constant(this.op);
    const field = this.fields.find((candidate) => candidate.name === name);
    if (!field) throw new SelectorError(`${this.op} has no field ${name}`);
    return atom(this.dialect.field(field), field.type);
  }

  feature(feature: Feature): Code {
    const expression = lowerFeature(feature);
    const isRatio = expression.kind === "binary" && expression.operator === "/";
    if (!isRatio) return this.printer.print(expression);
    return this.printer.arithmetic(this.term(expression.left), "/", this.term(expression.right));
  }

  /** A tree's many ratios are of a few long terms, so each of those is a function. */
  private term(expression: Expression): Code {
    const { dialect, termPrinter: printer } = this;
    if (expression.kind === "call" && expression.name === "max") {
      const operands = expression.arguments.map((operand) => this.term(operand));
      return operands.reduce((most, next) => printer.builtin("max", most, next));
    }
    const code = printer.number(printer.print(expression));
    if (code.text.length <= longestInline) return code;
    const words =
      this.terms.get(code.text) ?? this.define("term", dialect.give(code.text), { isReal: true });
    this.terms.set(code.text, words);
    return atom(dialect.call(words), "real");
  }

  condition(predicate: Predicate): Code {
    const hasField = (name: string): boolean =>
      name === "op" || this.fields.some((field) => field.name === name);
    return this.printer.test(lowerPredicate(predicate, hasField));
  }

  /** Words for a new name, such as "gemm tree 2". */
  private fresh(role: string): string {
    const count = (this.counts.get(role) ?? 0) + 1;
    this.counts.set(role, count);
    return count === 1 ? `${this.name} ${role}` : `${this.name} ${role} ${count}`;
  }

  /** Adds a function, and gives the words by which to call it. */
  define(role: string, body: Lines, head?: Pick<Head, "parameter" | "isReal">): string {
    const words = this.fresh(role);
    this.definitions.push(this.dialect.define({ ...head, words, section: this.name }, body));
    return words;
  }

  table(role: string, contents: Omit<Table, "name">): Table {
    const table = { name: this.fresh(role), ...contents };
    this.definitions.push(this.dialect.table(table));
    return table;
  }

  /** A call that gives a kernel's position back if the kernel applies. */
  offer(kernel: string): string {
    return this.dialect.call(`${this.name} offer`, kernel);
  }

  /** Statements that return what a call gives, if it gives anything. */
  attempt(call: string): Lines {
    const { dialect } = this;
    const test = `found ${dialect.operators["!="]} ${dialect.none}`;
    return [...dialect.assign("found", call), ...dialect.when(test, dialect.give("found"))];
  }

  /** Wraps statements that make attempts into the body of a function. */
  attempts(statements: Lines, otherwise: string = this.dialect.none): Lines {
    const { dialect } = this;
    const variable =
      statements.length > 0 ? dialect.declare("found", "integer", dialect.none, true) : [];
    return [...variable, ...statements, ...dialect.give(otherwise)];
  }

  /** Statements that run only if a condition holds, with no test where that is already known. */
  guarded({ text, conjuncts, value }: Code, body: () => Lines): Lines {
    if (value === undefined) return this.dialect.when(conjuncts ?? text, body());
    return value ? body() : [];
  }
}

/** Writes a library, and gives a call that yields its best kernel. */
export type WriteLibrary = (library: Library, writer: SectionWriter) => string;
