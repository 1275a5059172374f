// How points enter and leave a stage. `origin` is the element at which a signal starts.
import { code } from "../../../source-text.js";
import type { StageScope } from "./scope.js";
import type { Port } from "./stages.js";
import { Statements, scaled, sum } from "./statements.js";

const indices = { origin: "index", index: "index" } as const;

/** The points that pass through a port. A convolution's padding and redundant bins do not. */
export function pointsThrough(scope: StageScope, end: "source" | "target"): number {
  const { form, extent, chirp } = scope.stage[end];
  return end === "target" && form === "mirrored" ? extent : (chirp ?? scope.stage.length);
}

function elementAt(scope: StageScope, end: "source" | "target", index: string): string {
  return scope.element(end, sum("origin", scaled(index, scope.stage.stride)));
}

function timesChirp(scope: StageScope, { chirp }: Port, value: string, index: string): string {
  if (!chirp) return value;
  return scope.library.times(value, scope.lookUp({ table: "chirp", length: chirp }, index));
}

/** The twiddle that joins the even and odd samples of a real signal of `half` pairs. */
function packingTwiddle(scope: StageScope, half: number): string {
  return scope.lookUp({ table: "roots", period: 2 * half, count: half }, "index");
}

function readPoint(scope: StageScope, body: Statements): string {
  const { dialect, library } = scope;
  const { form, extent } = scope.stage.source;
  const read = (index: string): string => elementAt(scope, "source", index);
  switch (form) {
    case "complex":
      return (
        (scope.stage.from === "input" && dialect.streaming?.load(read("index"))) || read("index")
      );
    case "real":
      return `complex(${read("index")}, 0)`;
    case "mirrored": {
      const bin = body.value("bin", read(`min(index, ${2 * extent - 1} - index)`));
      return dialect.select(`index < ${extent}`, bin, library.conjugate(bin));
    }
    case "tangled": {
      const half = extent - 1;
      // The first and last bins of a real signal are real, whatever the input says.
      const bin = (name: string, index: string): string => {
        const stored = body.value(`${name}Stored`, read(index));
        return body.value(name, dialect.select("index == 0", `complex(${stored}.x, 0)`, stored));
      };
      const [low, high] = [bin("low", "index"), library.conjugate(bin("high", `${half} - index`))];
      const odd = library.times(`${low} - ${high}`, library.conjugate(packingTwiddle(scope, half)));
      return body.value("packed", `${low} + ${high} - ${library.timesMinusI(odd)}`);
    }
  }
}

/** Defines `load(origin, index)`, which gives a point ready to be transformed forwards. */
export function defineLoad(scope: StageScope): (origin: string, index: string) => string {
  const { source } = scope.stage;
  const body = new Statements(scope.dialect);
  const point = readPoint(scope, body);
  const facing = source.swaps ? scope.library.swapParts(point) : point;
  body.add(`return ${timesChirp(scope, source, facing, "index")};`);
  return scope.define({ name: "load", parameters: indices, returns: "complex" }, body.lines);
}

/** A transformed point as it should be stored. The way back from a convolution ran swapped. */
export function finishPoint(scope: StageScope, value: string, index: string): string {
  const { target } = scope.stage;
  const { library } = scope;
  const point = target.chirp ? timesChirp(scope, target, library.swapParts(value), index) : value;
  return target.swaps ? library.swapParts(point) : point;
}

/** Defines `store(origin, index, value)`. */
export function defineStore(
  scope: StageScope,
): (origin: string, index: string, value: string) => string {
  const point = finishPoint(scope, "value", "index");
  const { dialect, stage } = scope;
  const element = elementAt(scope, "target", "index");
  const isReal = stage.target.form === "real";
  const streamed = stage.isLast && !isReal && dialect.streaming?.store(element, point);
  return scope.define(
    { name: "store", parameters: { ...indices, value: "complex" } },
    streamed || `${element} = ${point}${isReal ? ".x" : ""};`,
  );
}

/**
 * Defines `untangle(origin, index, low, high)`, which stores two bins of a real signal's spectrum,
 * given a point of its packed transform and that point's mirror image.
 */
export function defineUntangle(
  scope: StageScope,
): (origin: string, index: string, low: string, high: string) => string {
  const { dialect, library } = scope;
  const half = scope.stage.target.extent - 1;
  const mirror = library.conjugate("high");
  const odd = library.times(library.timesMinusI(`low - ${mirror}`), packingTwiddle(scope, half));
  return scope.define(
    { name: "untangle", parameters: { ...indices, low: "complex", high: "complex" } },
    code`
      ${dialect.declare("even", `${dialect.literal(0.5)} * (low + ${mirror})`)}
      ${dialect.declare("odd", `${dialect.literal(0.5)} * ${odd}`)}
      ${elementAt(scope, "target", "index")} = even + odd;
      ${elementAt(scope, "target", `${half} - index`)} = ${library.conjugate("even - odd")};`,
  );
}
