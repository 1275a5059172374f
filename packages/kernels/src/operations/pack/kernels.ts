import { type PackProblem, packSchema } from "@kernelpick/problem-key";
import { times } from "../../source-text.js";
import {
  type PortableKernels,
  portableKernels,
  type Tensor,
} from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { loadWhere, store } from "../../toolkit/portable/storage.js";
import { select, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { bitsOf, packedSizes, packedTile } from "./layout.js";
import { firstDepth, placeInWord } from "./words.js";

type Signature = Omit<PackProblem, "op" | "m" | "k">;

/** The name of each operand once it is packed. */
export const packedNames: Readonly<Record<string, string>> = {
  a: "packedA",
  scales: "packedScales",
  zeroPoints: "packedZeroPoints",
};

export const packKernels: PortableKernels<PackProblem> = portableKernels<PackProblem, Signature>({
  schema: packSchema,
  signature: ({ type, typeA, blockSize, zeroPoints }) => ({ type, typeA, blockSize, zeroPoints }),
  tensors,
  // It runs once for each weight, so the scalar form is enough.
  layouts: (_, lanes): Record<string, Record<string, string>> => (lanes > 1 ? { vectors: {} } : {}),
  write,
});

/** Expressions for the elements in one row of each given operand. */
function rowLengths(signature: Signature): Record<"a" | "scales" | "zeroPoints", string> {
  const [blocks, bytes] = [`ceil(k / ${signature.blockSize})`, bitsOf(signature) / 8];
  return {
    a: `${blocks} * ${signature.blockSize * bytes}`,
    scales: blocks,
    zeroPoints: `ceil(${blocks} * ${bytes})`,
  };
}

function tensors(signature: Signature): Tensor[] {
  const [given, bytes] = [rowLengths(signature), bitsOf(signature) / 8];
  const { rows, steps, blocks } = packedSizes(signature);
  const parts = [
    ["a", "u8", `${steps} * ${packedTile.depth * bytes}`],
    ["scales", signature.type, blocks],
    ["zeroPoints", "u8", `${blocks} * ${bytes}`],
  ] as const;
  return parts.slice(0, signature.zeroPoints ? 3 : 2).flatMap(([name, type, length]): Tensor[] => [
    { name, type, length: `m * ${given[name]}`, access: "read" },
    { name: packedNames[name] as string, type, length: `${rows} * ${length}`, access: "write" },
  ]);
}

function write(k: Writer, signature: Signature): void {
  const [bits, given] = [bitsOf(signature), rowLengths(signature)];
  const { steps, blocks } = packedSizes(signature);
  const perWord = 32 / bits;
  k.derive({ tiles: `ceil(m / ${packedTile.rows})`, steps, blocks });

  /** Reads an element of a given operand, or 0 past its ends. */
  function reader(name: keyof typeof given): (row: Value, at: Value) => Value {
    const buffer = k.buffer(name, name === "scales" ? signature.type : "u8");
    return (row, at) => {
      const length = k.size(`${name}Length`, given[name]);
      const isInside = row.below(k.size("m")).and(at.below(length));
      return loadWhere(k, isInside, buffer, row.times(length).plus(at));
    };
  }
  const numberOf = (read: ReturnType<typeof reader>, row: Value, at: Value): Value =>
    bits === 8
      ? read(row, at)
      : read(row, at.shiftedRight(1)).shiftedRight(at.and(1).times(4)).and(15);
  const wordOf = (number: (place: number) => Value): Value =>
    times(perWord, (place) => number(place).shiftedLeft(bits * place)).reduce((all, one) =>
      all.or(one),
    );

  /** Fills a packed operand, which has `length` elements for each part of each row of tiles. */
  function fill(
    name: keyof typeof given,
    [parts, length]: readonly [string, number],
    element: (top: Value, part: Value, at: Value) => Value,
  ): void {
    const target = k.buffer(
      packedNames[name] as string,
      name === "scales" ? signature.type : "i32",
    );
    const entry = `pack_${name}`;
    k.derive({ [`${name}PerPart`]: length });
    const axes = [
      ["at", `${name}PerPart`],
      ["part", parts],
      ["tile", "tiles"],
    ] as const;
    overPositions(k, { name: entry }, axes, ([part, tile], along) =>
      along((at) => {
        const value = element(k.let("top", tile.times(packedTile.rows)), part, at);
        store(k, target, tile.times(k.size(parts)).plus(part).times(length).plus(at), value);
      }),
    );
  }

  const [a, scales, zeroPoints] = [reader("a"), reader("scales"), reader("zeroPoints")];
  const runs = bits / 2;
  fill("a", ["steps", (packedTile.rows * packedTile.depth) / perWord], (top, step, at) => {
    const [strip, run] = [at.shiftedRight(7 + Math.log2(runs)), at.shiftedRight(7).and(runs - 1)];
    const row = k.let("row", top.plus(strip.times(16)).plus(at.shiftedRight(4).and(7).times(2)));
    const depth = k.let(
      "depth",
      step.times(packedTile.depth).plus(firstDepth(run, at.and(15), bits)),
    );
    return wordOf((number) => {
      const further = placeInWord(number, bits);
      return numberOf(a, row.plus(further.row), depth.plus(further.depth));
    });
  });
  fill("scales", ["blocks", packedTile.rows], (top, block, at) => scales(top.plus(at), block));
  if (!signature.zeroPoints) return;
  fill("zeroPoints", ["blocks", packedTile.rows / perWord], (top, block, at) => {
    const word = wordOf((place) =>
      numberOf(zeroPoints, top.plus(at.times(perWord)).plus(place), block),
    );
    // A row's last byte may hold one zero point too many.
    return select(block.below(k.size("scalesLength", given.scales)), word, 0);
  });
}
