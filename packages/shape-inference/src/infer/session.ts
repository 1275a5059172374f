import { ModelError } from "../errors.js";
import { type Extent, symbol } from "../extent/expression.js";
import type { DeclaredType, GraphNode, LocalFunction, Model } from "../graph.js";
import { limits } from "../limits.js";
import type { Rule } from "../rule.js";
import { instantiate, type SymbolSource, type Tensor } from "../tensor.js";

const freshPrefix = "unknown_";

const functionKey = ({ operator, overload }: GraphNode | LocalFunction): string =>
  `${operator}:${overload ?? ""}`;

/** The state that one inference shares among its graphs. */
export class Session {
  /** The name of the node that made each fresh symbol. */
  readonly freshSymbols = new Map<string, string>();
  /** If present, extents that meet are taken as equal, even in a broadcast, and listed here. */
  equalities: [Extent, Extent][] | undefined;
  readonly #functions: ReadonlyMap<string, LocalFunction>;
  #lastFresh = 0;
  #nestedVisits = 0;
  #longValues = 0;

  constructor(
    model: Model,
    readonly rules: ReadonlyMap<string, Rule>,
    /** Every symbol of the model's inputs, standing for itself where it is not bound. */
    readonly symbols: ReadonlyMap<string, Extent>,
    readonly ignoreDeclared: boolean,
  ) {
    this.#functions = new Map(model.functions?.map((local) => [functionKey(local), local]));
  }

  localFunction(node: GraphNode): LocalFunction | undefined {
    return this.#functions.get(functionKey(node));
  }

  freshSymbol(nodeName: string): Extent {
    let name: string;
    do name = freshPrefix + ++this.#lastFresh;
    while (this.symbols.has(name));
    this.freshSymbols.set(name, nodeName);
    return symbol(name);
  }

  /** Orders equal extents by how little they say: numbers, short expressions, fresh symbols. */
  obscurity(extent: Extent): number {
    if (typeof extent === "number") return 0;
    const text = `${extent}`;
    return text.length + (text.includes(freshPrefix) ? limits.expressionCharacters : 0);
  }

  /** A tensor as the model declares it, with the symbols that are bound replaced. */
  declaredTensor({ dtype, shape, sequence, layout }: DeclaredType, source: SymbolSource): Tensor {
    // A symbol of a sequence's own may differ from item to item.
    const extentOf = (name: string): Extent | null =>
      this.symbols.get(name) ?? (sequence ? null : symbol(name));
    const pattern = {
      dtype,
      shape: shape?.map((extent) => (typeof extent === "string" ? extentOf(extent) : extent)),
    };
    if (sequence) return { sequence: { common: pattern } };
    return { ...instantiate(pattern, source), ...(layout && { layout }) };
  }

  countNestedVisits(nodes: number): void {
    this.#nestedVisits += nodes + 1;
    if (this.#nestedVisits > limits.nestedVisits) {
      throw new ModelError(
        `the model's subgraphs and functions expand to over ${limits.nestedVisits} nodes, the limit`,
      );
    }
  }

  get affordsUnrolling(): boolean {
    return this.#nestedVisits < limits.unrolledVisits;
  }

  /** Whether so many more values may be followed. Those that could be a shape always may. */
  affordsValues(count: number): boolean {
    if (count <= limits.rank) return true;
    this.#longValues += count;
    return this.#longValues <= limits.longValues;
  }
}
