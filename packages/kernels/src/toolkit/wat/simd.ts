import type { ElementType } from "@kernelpick/problem-key";
import type { Piece } from "../../source-text.js";
import type { Formulas } from "./text.js";

/** Moves vectors to and from an address formula, plus a constant number of bytes. */
export interface Access {
  load(address: string, offset?: number): string;
  store(address: string, value: string, offset?: number): string;
}

/** The vector instructions for one type of element. */
export interface Simd extends Access {
  readonly scalar: "f32" | "f64";
  readonly elementBytes: number;
  readonly lanes: number;
  readonly zero: string;
  /** Moves the first lane alone. A load leaves zeros in the others. */
  readonly single: Access;
  apply(instruction: string, ...operands: readonly string[]): string;
  constant(value: number): string;
  /** One element from memory, in every lane. */
  broadcast(address: string, offset?: number): string;
  multiplyAdd(left: string, right: string, sum: string): string;
  /** Loops over `count` elements, in vectors while they last and then one by one. `at` counts bytes. */
  overElements(count: string, body: (access: Access) => Piece): Piece;
}

export const vectorBytes = 16;

export function elementBytesOf({ type }: { readonly type: ElementType }): number {
  return type === "f64" ? 8 : 4;
}

/** With `fused`, multiply-adds are relaxed SIMD's, which a device may lack. */
export function simdOf(
  { type, fused }: { readonly type: ElementType; readonly fused: boolean },
  { integer, assign, loop }: Formulas,
): Simd {
  const elementBytes = elementBytesOf({ type });
  const [bits, lanes] = [8 * elementBytes, vectorBytes / elementBytes];
  const scalar = bits === 64 ? "f64" : "f32";
  const apply = (instruction: string, ...operands: readonly string[]): string =>
    `(${scalar}x${lanes}.${instruction} ${operands.join(" ")})`;
  const place = (address: string, offset: number = 0, lane: string = ""): string =>
    `${offset ? `offset=${offset} ` : ""}${lane}${integer(address)}`;
  const simd: Simd = {
    scalar,
    elementBytes,
    lanes,
    zero: "(v128.const i64x2 0 0)",
    load: (address, offset) => `(v128.load ${place(address, offset)})`,
    store: (address, value, offset) => `(v128.store ${place(address, offset)} ${value})`,
    single: {
      load: (address, offset) => `(v128.load${bits}_zero ${place(address, offset)})`,
      store: (address, value, offset) =>
        `(v128.store${bits}_lane ${place(address, offset, "0 ")} ${value})`,
    },
    apply,
    constant: (value) => apply("splat", `(${scalar}.const ${value})`),
    broadcast: (address, offset) => `(v128.load${bits}_splat ${place(address, offset)})`,
    multiplyAdd: (left, right, sum) =>
      fused
        ? apply("relaxed_madd", left, right, sum)
        : apply("add", sum, apply("mul", left, right)),
    overElements: (count, body) => [
      assign("end", `${count} * ${elementBytes}`),
      assign("vectorsEnd", `end - end % ${vectorBytes}`),
      loop("at", { to: "vectorsEnd", by: vectorBytes }, body(simd)),
      loop("at", { from: "vectorsEnd", to: "end", by: elementBytes }, body(simd.single)),
    ],
  };
  return simd;
}
