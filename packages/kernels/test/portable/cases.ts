/** Seeded problems of each simple operation, which draw all its options together. */
import { elementwiseSchema, type Fields, reduceSchema } from "@kernelpick/problem-key";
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
  ["add(mul(a;b);c)", floats, floats, floats, floats],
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
