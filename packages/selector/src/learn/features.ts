import type { FieldValue, Schema } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { tileOf } from "./kernel-traits.js";
import { type DescribedTable, hasRole, sharedFields } from "./timing-table.js";

/** More values than this make a column of words an identifier, from which nothing generalises. */
const maxWords = 16;

/** How many of the most useful kernels' tile shapes give features, and how many extents of each size. */
const tiles = { shapes: 6, extents: 3 };

function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((first, at) =>
    items.slice(at + 1).map((second): [Item, Item] => [first, second]),
  );
}

/** Products stand for work and memory, and ratios for shape. */
function proportions(sizes: readonly string[]): string[] {
  const features = pairsOf(sizes).flatMap(([a, b]) => [
    `${a} * ${b}`,
    `${a} / max(${b}, 1)`,
    `min(${a}, ${b})`,
    `max(${a}, ${b})`,
  ]);
  if (sizes.length > 2) features.push(sizes.join(" * "));
  if (sizes.length > 3) {
    features.push(...sizes.map((left) => sizes.filter((size) => size !== left).join(" * ")));
  }
  return features;
}

/** The parallel work for each step of the reduction, and a product's traffic and intensity. */
function balances(sizes: readonly string[], schema: Schema): string[] {
  const reduced = sizes.filter((size) => hasRole(schema, size, "reduced"));
  const parallel = sizes.filter((size) => !reduced.includes(size) && !schema.fields[size]?.outer);
  if (reduced.length === 0 || parallel.length === 0 || sizes.length < 3) return [];
  const width = `${parallel.join(" * ")} / max(${reduced.join(" * ")}, 1)`;
  if (parallel.length !== 2 || reduced.length !== 1) return [width];
  const [m, n, k] = [...parallel, ...reduced];
  const elements = `${m} * ${k} + ${k} * ${n} + ${m} * ${n}`;
  return [elements, `${m} * ${n} * ${k} / max(${elements}, 1)`, width];
}

function alignments(sizes: readonly string[], strides: readonly string[]): string[] {
  const multiples = (fields: readonly string[], of: number): string =>
    fields.map((field) => `${field} % ${of} == 0`).join(" and ");
  // One ragged stride is enough to cost a kernel its wide loads.
  const allStrides = (step: number): string =>
    strides.map((stride) => `(${stride} == 1 or ${stride} % ${step} == 0)`).join(" and ");
  const steps = [2, 8, 16, 64];
  return [
    ...sizes.flatMap((size) => steps.map((step) => multiples([size], step))),
    ...(sizes.length > 1 ? [2, 8, 16].map((step) => multiples(sizes, step)) : []),
    ...strides.flatMap((stride) => [multiples([stride], 8), `${stride} == 1`]),
    ...(strides.length > 1 ? [4, 8, 16].map(allStrides) : []),
  ];
}

/** How many groups the first few tile shapes launch, and how full their last wave leaves the device. */
function tilings(
  { sizes, device, schema }: DescribedTable,
  kernels: readonly SelectorKernel[],
): string[] {
  const counts = kernels
    .map((kernel) => tileOf(kernel, sizes))
    .filter((tile) => tile.some((extent) => extent > 1))
    .map((tile) =>
      sizes
        .map((size, axis) => ((tile[axis] as number) > 1 ? `ceil(${size} / ${tile[axis]})` : size))
        .filter((_, axis) => !hasRole(schema, sizes[axis] as string, "reduced"))
        .join(" * "),
    );
  const units = device.computeUnits ?? 1;
  return [...new Set(counts)]
    .filter((count) => count !== "")
    .slice(0, tiles.shapes)
    .flatMap((count) => (units > 1 ? [count, `(${count} - 1) % ${units}`] : [count]));
}

/** How far the first few tile extents overhang each size. */
function paddings(sizes: readonly string[], kernels: readonly SelectorKernel[]): string[] {
  return sizes.flatMap((size) =>
    [...new Set(kernels.flatMap((kernel) => tileOf(kernel, [size])))]
      .filter((extent) => extent > 1)
      .slice(0, tiles.extents)
      .map((extent) => `ceil(${size} / ${extent}) * ${extent} / max(${size}, 1)`),
  );
}

function otherField(field: string, values: readonly FieldValue[]): string[] {
  if (values.every((value) => typeof value !== "string")) return [field];
  if (values.length > maxWords) return [];
  const telling = values.length === 2 ? values.slice(1) : values;
  return telling.map((value) => `${field} == ${JSON.stringify(value)}`);
}

/**
 * Expressions that a tree may compare, the sizes first. They are cheap to work out, as a selector
 * runs before every call. `kernels` are listed from the most useful down.
 */
export function deriveFeatures(
  table: DescribedTable,
  kernels: readonly SelectorKernel[],
): string[] {
  const valuesOf = (field: string): FieldValue[] => [
    ...new Set(table.rows.map(({ problem }) => problem[field] as FieldValue)),
  ];
  const varying = sharedFields(table).filter((field) => valuesOf(field).length > 1);
  const sizes = table.sizes.filter((size) => varying.includes(size));
  const others = varying.filter((field) => !sizes.includes(field));
  const strides = others.filter(
    (field) =>
      hasRole(table.schema, field, "stride") &&
      valuesOf(field).every((value) => typeof value === "number"),
  );
  const derived = [
    ...proportions(sizes),
    ...balances(sizes, table.schema),
    ...alignments(sizes, strides),
    ...tilings(table, kernels),
    ...paddings(sizes, kernels),
    ...others.flatMap((field) =>
      strides.includes(field) ? [] : otherField(field, valuesOf(field)),
    ),
  ];
  return [...new Set([...table.sizes, ...derived])];
}
