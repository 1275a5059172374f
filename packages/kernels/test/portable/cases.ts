/** Seeded problems of each simple operation, which draw all its options together. */
import {
  cumsumSchema,
  elementwiseSchema,
  type Fields,
  gridSampleSchema,
  padSchema,
  poolSchema,
  reduceSchema,
  resizeSchema,
  scatterSchema,
} from "@kernelpick/problem-key";
import { type Dice, drawProblems, writtenTypes } from "./support.js";

/** A view of its own for each position, or for a read one also broadcast, and with gaps or reversed. */
function drawView(dice: Dice, name: string, extents: number[], isRead: boolean): Fields {
  const style = dice.pick("dense", "dense", "dense", "transposed", "gaps");
  const order = extents.map((_, axis) => axis);
  if (style === "transposed") order.reverse();
  const fields: Record<string, number> = {};
  let [span, offset] = [1, style === "gaps" ? dice.between(0, 5) : 8 * dice.between(0, 1)];
  for (const axis of order) {
    const extent = extents[axis] as number;
    if (isRead && dice.random() < 0.2) continue;
    if (style === "gaps") span += dice.between(0, 2);
    const isReversed = (axis > 0 || style === "gaps") && dice.random() < 0.2;
    fields[`${name}${axis}`] = isReversed ? -span : span;
    if (isReversed) offset += span * (extent - 1);
    span *= extent;
  }
  return { ...fields, [`${name}Offset`]: offset, ...(isRead && { [`${name}Step`]: span }) };
}

function drawExtents(dice: Dice) {
  const rank = dice.pick(1, 2, 2, 3, 4, 6);
  const row = dice.pick(8, 24, 12, 7, 1, 136);
  const extents = Array.from({ length: rank }, (_, axis) => (axis ? dice.between(1, 4) : row));
  const fields = Object.fromEntries(extents.map((extent, axis) => [`n${axis}`, extent]));
  return { extents, fields: { rank, ...fields } };
}

const floats = ["f32", "f32", "f16", "bf16"];
const integers = ["i32", "i64", "i8", "u8", "i16", "u16"];

/** Each formula with the types that its operands, and last its result, may have. */
const formulas: [formula: string, ...types: string[][]][] = [
  [
    "a",
    [...floats, ...integers, "i4", "u4", "bool", "index"],
    [...floats, "i32", "i64", "i8", "bool"],
  ],
  ["add(mul(a;0.12345);mul(b;c))", floats, floats, floats, floats],
  ["mul(silu(a);b)", floats, floats, floats],
  ["a[b]", [...writtenTypes, "u4"], ["i32", "i64"], ["f32", "i64"]],
  ["mul(sub(a[b];8);c[b])", ["u4", "i4", "u8"], ["i64"], floats, floats],
  ["add(a[b[c]];d[mod(e;3)])", floats, ["i32", "i64"], ["i64"], floats, ["index"], floats],
  ["where(and(a;le(b;c));d;-inf)", ["bool"], ["index"], integers, floats, floats],
  ["clip(add(round(div(a;0.25));b);0;255)", floats, ["u8"], ["u8"]],
  ["add(div(a;b);mod(i8(mul(a;37));b))", integers, integers, integers],
  ["lt(f16(mul(a;1001));b)", floats, floats, ["bool"]],
  ["-3", [...floats, "i64", "i8", "bool"]],
];

export const elementwiseCases = drawProblems(2 * formulas.length, (dice, at) => {
  const [formula, ...types] = formulas[at % formulas.length] as (typeof formulas)[number];
  const { extents, fields } = drawExtents(dice);
  const operands = types.map((choices, index) => {
    const name = index < types.length - 1 ? "abcde".charAt(index) : "y";
    const view = drawView(dice, name, extents, name !== "y");
    const count = formula.includes(`${name}[`) && { [`${name}Count`]: dice.between(1, 9) };
    return { [`${name}Type`]: dice.pick(...choices), ...view, ...count };
  });
  return elementwiseSchema.make(Object.assign({ formula }, fields, ...operands));
});

const lineShapes = [
  [1, 20_000, 1],
  [37, 64, 1],
  [300, 3, 1],
  [2, 49, 40],
  [1, 5003, 8],
  [3, 4101, 1],
  [5, 9, 3],
  [2, 1, 1],
] as const;

function drawLines(dice: Dice) {
  const [rows, n, inner] = dice.pick(...lineShapes);
  return { rows, n, inner };
}

const kinds = reduceSchema.fields.kind?.values ?? [];

export const reduceCases = drawProblems(2 * kinds.length, (dice, at) => {
  const kind = kinds[at % kinds.length] as string;
  const isOrder = /max|min/i.test(kind);
  const types = isOrder
    ? writtenTypes
    : kind === "logSumExp" || kind === "l2"
      ? floats
      : ["f32", "bf16", "i32", "i64"];
  const type = at < kinds.length ? "f32" : dice.pick(...types);
  return reduceSchema.make({ ...drawLines(dice), kind, type, last: dice.flag() });
});

export const cumsumCases = drawProblems(6, (dice) => {
  const options = { exclusive: dice.flag(), reverse: dice.flag() };
  return cumsumSchema.make({
    ...drawLines(dice),
    ...options,
    type: dice.pick(...floats, ...integers),
  });
});

export const scatterCases = drawProblems(10, (dice, at) => {
  const { extents, fields } = drawExtents(dice);
  const axis = dice.between(0, extents.length - 1);
  const yCount = (extents[axis] as number) + dice.between(0, 3);
  const y = drawView(dice, "y", extents.with(axis, yCount), false);
  const indices = drawView(dice, "index", extents, false);
  return scatterSchema.make({
    ...fields,
    ...drawView(dice, "x", extents, false),
    ...indices,
    // Whole rows, as a cache grows by.
    ...(axis > 0 && dice.flag() && { index0: 0 }),
    ...y,
    [`y${axis}`]: 0,
    yStep: y[`y${axis}`],
    yCount,
    type: dice.pick(...floats, ...integers),
    indexType: dice.pick("i32", "i64"),
    reduction: ["none", "add", "mul", "max", "min"][at % 5],
  });
});

export const padCases = drawProblems(8, (dice, at) => {
  const { extents, fields } = drawExtents(dice);
  const mode = ["constant", "edge", "reflect", "wrap"][at % 4];
  const axes = extents.map((extent, axis) => {
    const size = dice.between(mode === "constant" && at > 8 ? 0 : 1, extent + 1);
    const isPadded = axis > 0 || dice.flag();
    return isPadded && { [`size${axis}`]: size, [`before${axis}`]: dice.between(-1, 4) };
  });
  const type = dice.pick(...floats, ...writtenTypes);
  const value = type.includes("f") ? dice.pick("-inf", "1.5") : "3";
  return padSchema.make(Object.assign({ mode, type, value }, fields, ...axes));
});

export const poolCases = drawProblems(9, (dice, at) => {
  const extents = Object.entries({ W: "width", H: "height", D: "depth" });
  const windows = extents.slice(0, dice.between(1, 3)).map(([axis, name]) => {
    const [kernel, stride, dilation] = [dice.between(1, 3), dice.between(1, 3), dice.pick(1, 1, 2)];
    const [extent, pad, padEnd] = [
      dice.between(5, 9),
      dice.between(0, kernel - 1),
      dice.between(0, kernel - 1),
    ];
    const room = extent + pad + padEnd - dilation * (kernel - 1) - 1;
    // The last window may pass the padding, but starts before it.
    const out = Math.min(Math.ceil(room / stride) + 1, Math.ceil((extent + pad) / stride));
    const fields = Object.entries({ kernel, stride, dilation, pad, padEnd, out });
    return Object.fromEntries([
      [name, extent],
      ...fields.map(([field, value]) => [field + axis, value]),
    ]);
  });
  const kind = ["max", "average", "argMax"][at % 3];
  const type = dice.pick(...floats, kind === "average" ? "f32" : "i8");
  const sizes = { batch: dice.between(1, 3), inner: dice.pick(1, 8, 6) };
  return poolSchema.make(
    Object.assign({ kind, type, countPadding: dice.flag() }, sizes, ...windows),
  );
});

export const resizeCases = drawProblems(12, (dice, at) => {
  const mode = ["floor", "ceil", "linear", "cubic"][at % 4];
  const axes = Object.entries({ H: "height", W: "width" }).map(([axis, name]) => {
    const [extent, out] = [dice.between(1, 14), dice.pick(3, 8, 12, 21)];
    const scale = extent / out;
    const shift = dice.pick(0, (scale - 1) / 2, scale / 2 - 1 + (at % 4 > 1 ? 0.25 : 0));
    return {
      [name]: extent,
      [`out${axis}`]: out,
      [`scale${axis}`]: scale,
      [`shift${axis}`]: shift,
    };
  });
  const options = {
    excludeOutside: at % 4 === 3 && dice.flag(),
    antialias: dice.flag(),
    extrapolate: dice.flag(),
    value: 7,
  };
  const type = dice.pick(...floats, ...(at % 4 < 2 ? ["u8", "i64"] : []));
  const sizes = { batch: dice.between(1, 2), inner: dice.pick(1, 1, 8, 6) };
  return resizeSchema.make(
    Object.assign({ mode, type, cubicA: dice.pick(-0.75, -0.5) }, options, sizes, ...axes),
  );
});

export const gridSampleCases = drawProblems(9, (dice, at) => {
  const mode = ["nearest", "linear", "cubic"][at % 3];
  const rank = mode === "cubic" ? 2 : dice.between(2, 3);
  return gridSampleSchema.make({
    batch: dice.between(1, 2),
    channels: dice.between(1, 3),
    depth: rank === 3 ? dice.between(1, 4) : 1,
    height: dice.between(1, 7),
    width: dice.between(2, 9),
    points: dice.between(20, 70),
    rank,
    mode,
    padding: ["zeros", "border", "reflection"][Math.floor(at / 3) % 3],
    alignCorners: dice.flag(),
    type: dice.pick(...floats),
  });
});

export const transposeCases = [
  { rank: 2, n0: 36, n1: 13, a0: 13, a1: 1 },
  { rank: 3, n0: 20, n1: 3, n2: 17, a0: 51, a1: 17, a2: 1, aType: "f16", yType: "f16" },
].map((fields) => elementwiseSchema.make({ formula: "a", ...fields }));
