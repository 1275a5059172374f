import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant, type Untuned } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { stageMicros } from "../../../machine/stage.js";
import { code } from "../../../source-text.js";
import { countLines, valueTypeOf } from "../operands.js";
import type { Dialect, Layout, Module } from "./dialect.js";
import { bytesAlongLines, sortInstructions } from "./estimate.js";
import { commonDerived, commonSizes, fits, launchOf } from "./launching.js";
import { siftCost } from "./sieve.js";
import { inputSource, type SieveShape, sharedBytesOf, sieveParts, sift } from "./sifting.js";

type Parameters = Pick<Layout, "type">;

/** Within the least limits of any WebGPU device. */
function shapeOf({ type }: Parameters): SieveShape {
  return { type, vectors: false, threads: 128, items: 8, capacity: 1024 };
}

const pageLength = 256;

const masking = code`
  const PAGE = ${pageLength}u;

  // The last entry of the pages written so far.
  var<workgroup> ceiling: Entry;

  fn unwritten(entries: Tile) -> Tile {
    var tile = entries;
    for (var item = 0u; item < ITEMS; item++) {
      if (!beats(ceiling, tile[item]) && ceiling.key != 0) { tile[item].key = 0u; }
    }
    return tile;
  }`;

const body = code`
  if (group >= sizes.lines) { return; }
  if (thread == 0) { ceiling = Entry(0u, 0u); }
  for (var written = 0u; written < sizes.k; written += PAGE) {
    let wanted = min(PAGE, sizes.k - written);
    let sorted = sortList(siftUnwritten(startOf(group, sizes.n), 0u, sizes.n, wanted, wanted + 32));
    for (var rank = thread; rank < wanted; rank += THREADS) {
      writeResult(group, written + rank, list[sorted + rank].tag);
    }
    if (thread == 0) { ceiling = list[sorted + wanted - 1]; }
  }`;

function emit(parameters: Parameters, dialect: Dialect): KernelCode {
  const shape = shapeOf(parameters);
  const source = { ...inputSource, tile: `unwritten(${inputSource.tile})` };
  const comment = "Each group sifts its line once for every page of the result.";
  const module: Module = {
    layout: shape,
    threads: shape.threads,
    sizes: commonSizes,
    scratch: {},
    parts: [...sieveParts(shape), masking, sift("siftUnwritten", source)],
    entryPoints: [{ name: "siftPages", comment, body }],
  };
  return {
    source: dialect.write(module),
    derived: commonDerived,
    launches: [launchOf(module, "siftPages", { groups: "lines", sharedBytes: 8 * shape.capacity })],
  };
}

/** The last resort: any size on any device, with no scratch memory. It is never worth tuning. */
export function pages(dialect: Dialect): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Parameters, Untuned>({
    name: `${dialect.language}-pages`,
    language: dialect.language,
    tuned: [],
    specialise: (problem) => ({ type: valueTypeOf(problem) }),
    tunedSpace: () => undefined,
    guesses: () => [{}],
    predicate(parameters) {
      const shape = shapeOf(parameters);
      return fits(shape, shape.threads, sharedBytesOf(shape));
    },
    emit: (parameters) => emit(parameters, dialect),
    estimateMicros(parameters, problem, device) {
      const count = Math.ceil(problem.k / pageLength);
      const length = Math.max(1, Math.min(problem.k, pageLength));
      const page = siftCost(shapeOf(parameters), problem.n, length);
      const stage = {
        ...page,
        groups: countLines(problem),
        bytes: count * bytesAlongLines(problem),
        instructions: count * (1.5 * page.instructions + sortInstructions(length, page.threads)),
        waits: count * page.waits,
      };
      return stageMicros(stage, device);
    },
  });
}
