/**
 * The kernel for products with few columns, which memory bounds. It reads A once for each few
 * columns, where it lies and in the order it lies, several of its stored columns at a time.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { type Piece, times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { canFuse, fusingChoices } from "../../../toolkit/wat/fusing.js";
import { elementBytesOf, type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { multiplyAddCycles, spillFactor } from "./estimates.js";
import { formulas } from "./formulas.js";
import { finishColumn, gemmModule } from "./module.js";
import {
  type Fusing,
  matchesSignature,
  type Signature,
  type Specialised,
  specialise,
  stepsOf,
} from "./signature.js";
import type { Streaming } from "./tuned.js";

const { assign, call, loop } = formulas;

type Parameters = Signature & Streaming;

/** Past this many columns, packing always pays. */
const mostColumns = 32;
/** The rows whose sums are kept at once, few enough to stay in the nearest caches. */
const blockM = 4096;

export const thin: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Specialised,
  Fusing & Streaming
>({
  name: "watThin",
  language: "wat",
  tuned: ["fused", "columns", "streams"],
  specialise: (problem) => (problem.blockSize > 0 ? undefined : specialise(problem)),
  tunedSpace(problem, device) {
    if (problem.n > mostColumns) return undefined;
    return {
      parameters: {
        fused: fusingChoices(device),
        columns: sizesCovering(problem.n, [1, 2, 3, 4]),
        streams: [2, 3, 4, 6, 8],
      },
      constraints: ["columns * streams <= 12"],
    };
  },
  guesses({ n }, device) {
    const columns = Math.min(Math.max(1, n), 4);
    return [{ fused: canFuse(device), columns, streams: columns === 1 ? 6 : 3 }];
  },
  predicate: matchesSignature,
  emit,
  estimateMicros,
});

/** The workspace holds a block of sums for each column, and then any copy of B's columns. */
function emit(parameters: Parameters): KernelCode {
  const { columns, streams, transA, transB } = parameters;
  const simd = simdOf(parameters, formulas);
  const { elementBytes } = simd;
  const columnBytes = (blockM + streams) * elementBytes;
  const [a, b] = [stepsOf(parameters, "A", elementBytes), stepsOf(parameters, "B", elementBytes)];
  const names = times(columns, (column) => `b${column}`);

  // Columns past n repeat the last one, and are not written.
  const findColumns = names.map((name, index) =>
    assign(name, `b + min(column + ${index}, n - 1) * ${b.outer}`),
  );
  const needsCopy = transA !== "N" && transB !== "N";
  const copyColumns = names.map((name, index) => [
    assign("copy", `workspace + ${columns * columnBytes} + k * ${index * elementBytes}`),
    loop(
      "depth",
      { to: "k" },
      simd.single.store(
        `copy + depth * ${elementBytes}`,
        simd.single.load(`${name} + depth * ldb`),
      ),
    ),
    assign(name, "copy"),
  ]);
  const corner = `c + (column + done) * ldc + row * ${elementBytes}`;
  const product = func("product", { takes: ["a", "b", "c"] }, [
    loop("column", { to: "n", by: columns }, [
      findColumns,
      needsCopy && copyColumns,
      loop("row", { to: "m", by: blockM }, [
        assign("rows", `min(${blockM}, m - row)`),
        call("sum", `a + row * ${a.outer}`, "rows", "workspace", ...names),
        loop("done", { to: `min(${columns}, n - column)` }, [
          call("update", `workspace + done * ${columnBytes}`, corner, "rows"),
          finishColumn(parameters, corner, "row", "rows"),
        ]),
      ]),
    ]),
  ]);
  const sum = (transA === "N" ? sumScaledColumns : sumDotProducts)(parameters, simd, columnBytes);
  const workspaceBytes = `${columns * columnBytes}${needsCopy ? ` + ${columns * elementBytes} * k` : ""}`;
  return gemmModule(parameters, simd, { functions: [sum, product], workspaceBytes });
}

function sumParameters(columns: number): string[] {
  return ["a", "rows", "sums", ...times(columns, (column) => `b${column}`)];
}

/** For A contiguous along m: adds its columns to the sums, each scaled by an element of B. */
function sumScaledColumns(parameters: Parameters, simd: Simd, columnBytes: number): string {
  const { columns, streams } = parameters;
  const { depth: stepB } = stepsOf(parameters, "B", simd.elementBytes);
  const factor = (stream: number, column: number): string => `factor${stream}_${column}`;
  const addStreams = (count: number): Piece => [
    times(count, (stream) => [
      assign(`stream${stream}`, `a + (depth + ${stream}) * lda`),
      times(columns, (column) =>
        set(factor(stream, column), simd.broadcast(`b${column} + (depth + ${stream}) * ${stepB}`)),
      ),
    ]),
    simd.overElements("rows", ({ load, store }) => [
      times(count, (stream) => set(`a${stream}`, load(`stream${stream} + at`))),
      times(columns, (column) => [
        set("sum", load("sums + at", column * columnBytes)),
        times(count, (stream) =>
          set("sum", simd.multiplyAdd(get(`a${stream}`), get(factor(stream, column)), get("sum"))),
        ),
        store("sums + at", get("sum"), column * columnBytes),
      ]),
    ]),
  ];
  const vectors = times(streams, (stream) => [
    `a${stream}`,
    ...times(columns, (column) => factor(stream, column)),
  ]);
  return func("sum", { takes: sumParameters(columns), vectors: ["sum", ...vectors.flat()] }, [
    simd.overElements("rows", ({ store }) =>
      times(columns, (column) => store("sums + at", simd.zero, column * columnBytes)),
    ),
    assign("streamsEnd", `k - k % ${streams}`),
    loop("depth", { to: "streamsEnd", by: streams }, addStreams(streams)),
    loop("depth", { from: "streamsEnd", to: "k" }, addStreams(1)),
  ]);
}

/** For A contiguous along k: dot products of its rows with B's columns, which must be contiguous. */
function sumDotProducts({ columns, streams }: Parameters, simd: Simd, columnBytes: number): string {
  const { scalar, elementBytes, lanes } = simd;
  const sums = times(streams, (stream) =>
    times(columns, (column) => ({ name: `sum${stream}_${column}`, stream, column })),
  ).flat();
  const addLanes = (name: string): string =>
    times(lanes, (lane) => simd.apply("extract_lane", String(lane), get(name))).reduce(
      (sum, lane) => `(${scalar}.add ${sum} ${lane})`,
    );
  const vectors = [
    ...sums.map(({ name }) => name),
    ...times(streams, (stream) => `a${stream}`),
    ...times(columns, (column) => `factor${column}`),
  ];
  return func("sum", { takes: sumParameters(columns), vectors }, [
    loop("row", { to: "rows", by: streams }, [
      times(streams, (stream) =>
        assign(`stream${stream}`, `a + min(row + ${stream}, rows - 1) * lda`),
      ),
      sums.map(({ name }) => set(name, simd.zero)),
      simd.overElements("k", ({ load }) => [
        times(columns, (column) => set(`factor${column}`, load(`b${column} + at`))),
        times(streams, (stream) => set(`a${stream}`, load(`stream${stream} + at`))),
        sums.map(({ name, stream, column }) =>
          set(name, simd.multiplyAdd(get(`a${stream}`), get(`factor${column}`), get(name))),
        ),
      ]),
      sums.map(
        ({ name, stream, column }) =>
          `(${scalar}.store offset=${column * columnBytes + stream * elementBytes} ${get("sums")} ${addLanes(name)})`,
      ),
      assign("sums", `sums + ${streams * elementBytes}`),
    ]),
  ]);
}

function estimateMicros(
  parameters: Signature & Streaming,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
): number {
  const { columns, streams, transA } = parameters;
  const lanes = vectorBytes / elementBytesOf(parameters);
  const [length, stored] = transA === "N" ? [m, k] : [k, m];
  // The elements after the last whole vector cost a vector each.
  const vectors = Math.floor(length / lanes) + (length % lanes);
  const spills = spillFactor((columns + 1) * streams + 1, device);
  const vectorCycles = columns * (multiplyAddCycles(parameters) * spills + 0.5 / streams) + 0.5;
  const passCycles = stored * (vectors * vectorCycles + 3 * columns + 10 / streams);
  return (batch * (100 + Math.ceil(n / columns) * passCycles)) / machineOf(device).cyclesPerMicro;
}
