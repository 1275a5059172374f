/** Bounds that keep time and memory linear in a model's size. docs/guides/models.md states them. */
export const limits = {
  /** Protocol Buffers' own limit on a message. */
  modelBytes: 2 ** 31 - 1,
  /** Entries of one repeated field that is indexed or decoded. Packed weights are neither. */
  listEntries: 10_000_000,
  /** Subgraphs and function calls inside one another. */
  nesting: 64,
  rank: 64,
  /** The largest value of a symbol. Exporters write it as a slice's end to mean "all the rest". */
  symbol: 2 ** 31 - 1,
  symbolCharacters: 1000,
  /** Nodes visited inside subgraphs and functions, which may call one another exponentially. */
  nestedVisits: 500_000,
  /** Elements of a tensor whose values are followed. */
  integerValues: 1024,
  floatValues: 64,
  /** Elements followed in one inference, over all tensors too long to be a shape. */
  longValues: 1_000_000,
  sequenceItems: 1024,
  /** Iterations, over all enclosing loops, that are followed one by one. */
  unrolledIterations: 256,
  /** Nested visits after which no loop is followed one iteration at a time. */
  unrolledVisits: 100_000,
  expressionTerms: 256,
  expressionCharacters: 20_000,
} as const;
