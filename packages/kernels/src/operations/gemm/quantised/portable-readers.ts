/** How the kernel without tensor cores finds the weights of a word, and the elements of B that go with them. */
import type { TensorType } from "@kernelpick/problem-key";
import { times } from "../../../source-text.js";
import type { Buffer } from "../../../toolkit/portable/dialect.js";
import { load } from "../../../toolkit/portable/storage.js";
import { constant, ramp, select, type Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";
import { bitsOf, packedSizes, packedTile } from "../../pack/layout.js";
import { firstDepth, placeInWord } from "../../pack/words.js";
import type { Share } from "../portable/team-product.js";
import type { Signature } from "./signature.js";

/** Whether B's columns may be read four elements at a time. */
export type Specialised = Signature & { readonly aligned: boolean };

/** Gives a word's numbers less their zero point. */
type Unpack = (k: Writer, word: Value, bits: number, zero: Value) => Value[];

interface Reader {
  /** An expression for the words that a team shares out. */
  readonly words: string;
  read(
    word: Value,
    share: Share,
  ): {
    /** For each of the share's columns. */
    readonly inputs: readonly Value[][];
    row(index: number): { readonly weights: readonly Value[]; readonly scale: Value };
  };
}

function buffersOf(
  k: Writer,
  { type, typeA }: Signature,
): Record<"a" | "scales" | "b" | "zeroPoints", Buffer> {
  return {
    a: k.buffer("a", "i32"),
    scales: k.buffer("scales", type as TensorType),
    b: k.buffer("b", type as TensorType),
    zeroPoints: k.buffer("zeroPoints", typeA === "q4" ? "u4" : "u8"),
  };
}

/** The elements of a column at any depths, with zeros past its end. */
function gather(k: Writer, b: Buffer, column: Value, at: Value): Value {
  const depths = k.let("depths", at);
  const step = k.size("stepB", "1 if transB == 'N' else ldb");
  const start = column.times(k.size("columnStep", "ldb if transB == 'N' else 1"));
  const values = load(k, b, start.plus(depths.min(k.size("k").minus(1)).times(step)));
  return k.let("inside", select(depths.below(k.size("k")), values, 0));
}

function zeroAt(k: Writer, signature: Signature, zeroPoints: Buffer, place: () => Value): Value {
  return signature.zeroPoints
    ? k.let("zero", load(k, zeroPoints, place()).to("f32"))
    : constant(2 ** (bitsOf(signature) - 1));
}

export function rowReader(k: Writer, parameters: Specialised, unpack: Unpack): Reader {
  const { blockSize, aligned } = parameters;
  const { a, scales, b, zeroPoints } = buffersOf(k, parameters);
  const bits = bitsOf(parameters);
  const perWord = 32 / bits;
  k.derive({ blocks: `ceil(k / ${blockSize})` });
  const blocks = k.size("blocks");
  // Each row's zero points are padded to a whole byte.
  const zerosPerRow = (): Value =>
    bits === 4 ? k.size("zerosPerRow", "blocks + blocks % 2") : blocks;
  const readB = (column: Value, depth: Value): Value =>
    aligned
      ? load(k, b, column.times(k.size("ldb")).plus(depth), 4)
      : gather(k, b, column, ramp(depth, 1, 4));
  return {
    words: `ceil(k / ${perWord})`,
    read(word, { rows, columns }) {
      const block = k.let("block", word.shiftedRight(Math.log2(blockSize / perWord)));
      const words = rows.map((row) =>
        load(
          k,
          a,
          row
            .times(blocks)
            .times(blockSize / perWord)
            .plus(word),
        ),
      );
      return {
        inputs: columns.map((column) =>
          times(perWord / 4, (quad) => readB(column, word.times(perWord).plus(4 * quad))).flatMap(
            (quad) => times(4, (lane) => quad.lane(lane)),
          ),
        ),
        row(index) {
          const row = rows[index] as Value;
          const scale = load(k, scales, row.times(blocks).plus(block));
          const zero = zeroAt(k, parameters, zeroPoints, () =>
            row.times(zerosPerRow()).plus(block),
          );
          return { weights: unpack(k, words[index] as Value, bits, zero), scale };
        },
      };
    },
  };
}

/** A packed word has the numbers of two rows in turn. */
export function packedReader(k: Writer, parameters: Specialised, unpack: Unpack): Reader {
  const { a, scales, b, zeroPoints } = buffersOf(k, parameters);
  const bits = bitsOf(parameters);
  const perStep = (2 * packedTile.depth * bits) / 32;
  const { steps, blocks } = packedSizes(parameters);
  k.derive({ steps, blocks });
  return {
    words: `steps * ${perStep}`,
    read(word, { rows, columns }) {
      const step = k.let("step", word.shiftedRight(Math.log2(perStep)));
      const [run, inRun] = [word.shiftedRight(4).and(bits / 2 - 1), word.and(15)];
      const depth = k.let("depth", step.times(packedTile.depth).plus(firstDepth(run, inRun, bits)));
      const block = k.let("block", depth.shiftedRight(Math.log2(parameters.blockSize)));
      const tile = k.let("rowOfTiles", (rows[0] as Value).shiftedRight(Math.log2(packedTile.rows)));
      const words = [0, 2].map((index) => {
        const pair = k.let("pair", (rows[index] as Value).and(packedTile.rows - 1).shiftedRight(1));
        const first = tile
          .times(k.size("steps"))
          .plus(step)
          .times((packedTile.rows / 2) * perStep);
        const ofRun = pair
          .shiftedRight(3)
          .times(bits / 2)
          .plus(run)
          .times(8)
          .plus(pair.and(7));
        return load(k, a, first.plus(ofRun.times(16)).plus(inRun));
      });
      return {
        inputs: columns.map((column) =>
          times(16 / bits, (at) =>
            gather(k, b, column, depth.plus(placeInWord(2 * at, bits).depth)),
          ),
        ),
        row(index) {
          const row = (rows[index] as Value).and(packedTile.rows - 1);
          const entry = k.let(
            "entry",
            tile.times(k.size("blocks")).plus(block).times(packedTile.rows).plus(row),
          );
          const zero = zeroAt(k, parameters, zeroPoints, () => entry);
          const weights = unpack(k, words[index >> 1] as Value, bits, zero);
          return {
            weights: weights.filter((_, at) => at % 2 === index % 2),
            scale: load(k, scales, entry),
          };
        },
      };
    },
  };
}
