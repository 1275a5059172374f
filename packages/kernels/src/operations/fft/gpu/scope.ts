import type { Piece } from "../../../source-text.js";
import { storedPowers, type Table, type TwiddleBlock, twiddleTable } from "../tables.js";
import type { Binding, Dialect, Signature } from "./dialect.js";
import type { Library } from "./library.js";
import type { RoutedStage } from "./stages.js";
import { sum } from "./statements.js";

/** A binding, and the operand, scratch buffer or table behind it. */
export interface Resource extends Binding {
  readonly contents: string | Table;
}

/** Gathers the functions and arrays of one stage as its code comes to mention them. */
export class StageScope {
  readonly functions: string[] = [];
  readonly #resources = new Map<string, Resource>();
  readonly #twiddles: TwiddleBlock[] = [];

  constructor(
    readonly name: string,
    readonly stage: RoutedStage,
    readonly dialect: Dialect,
    readonly library: Library,
  ) {}

  get resources(): Resource[] {
    return [...this.#resources.values()];
  }

  member(name: string): string {
    return this.dialect.member(this.name, name);
  }

  /** Defines a function of this stage, and returns what calls it. */
  define(signature: Signature, body: Piece): (...values: readonly string[]) => string {
    const name = this.member(signature.name);
    this.functions.push(this.dialect.define({ ...signature, name }, body));
    return (...values) => `${name}(${values.join(", ")})`;
  }

  /** An element of the buffer that the stage reads or writes. */
  element(end: "source" | "target", index: string): string {
    const { from, to } = this.stage;
    const contents = end === "source" ? from : to;
    const name = from === to ? "data" : end;
    const element = this.stage[end].form === "real" ? "real" : "complex";
    return this.#use({ name, element, writable: contents === to, contents }, index);
  }

  /** An element of a table. */
  lookUp(contents: Table, index: string): string {
    return this.#use(
      { name: contents.table, element: "complex", writable: false, contents },
      index,
    );
  }

  /**
   * The stored powers of twiddle `k` of a block, which joins the stage's table. Passes that share a
   * block make the compiler keep its twiddles in registers, so only those with room to spare do.
   */
  twiddlePowers(block: TwiddleBlock, k: string): string[] {
    const blocks = this.#twiddles;
    const { length = 0, transformsPerGroup = 0, workGroupSize = 1 } = this.stage.kernel ?? {};
    const hasRoom = (length * transformsPerGroup) / workGroupSize <= 32;
    const known = blocks.findIndex(
      ({ period, count, radix }) =>
        period === block.period && count === block.count && radix === block.radix,
    );
    const start = blocks
      .slice(0, hasRoom && known >= 0 ? known : blocks.push(block) - 1)
      .reduce((total, { count, radix }) => total + count * storedPowers(radix).length, 0);
    return storedPowers(block.radix).map((_, row) =>
      this.lookUp(twiddleTable(blocks), sum(k, start + row * block.count)),
    );
  }

  #use(resource: Resource, index: string): string {
    this.#resources.set(resource.name, resource);
    return `${this.member(resource.name)}[${index}]`;
  }
}
