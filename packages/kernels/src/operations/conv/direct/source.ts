/**
 * The direct kernel, for depthwise convolutions, narrow groups and few channels, where a tile would
 * be mostly empty. A thread sums a few filters for a few pixels, straight from memory.
 */

import { times } from "../../../source-text.js";
import { activated } from "../../../toolkit/portable/activations.js";
import { type Axis, overPositions } from "../../../toolkit/portable/positions.js";
import { load, store } from "../../../toolkit/portable/storage.js";
import { constant, integer, type Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";
import { derivedSizes } from "../geometry.js";
import { accumulate, type Operands, type Strip } from "./accumulate.js";
import type { DirectParameters } from "./parameters.js";

export function writeDirect(k: Writer, parameters: DirectParameters): void {
  const { outputLayout, lanes, vectors, pixels } = parameters;
  const type = parameters.type === "tf32" ? "f32" : parameters.type;
  const buffers = {
    input: k.buffer("input", type),
    weights: k.buffer("weights", type),
    output: k.buffer("output", type),
    bias: k.buffer("bias", type),
    residual: k.buffer("residual", type),
  };
  k.derive({
    ...derivedSizes(parameters),
    slots: `filters // ${lanes * vectors}`,
    strips: `ceil(outputWidth / ${pixels})`,
  });
  const compute = (slot: Value, strip: Value, y: Value, image: Value): void => {
    const filter = k.let("firstFilter", slot.times(lanes * vectors));
    const place = { filter, x: k.let("outputX", strip.times(pixels)), y, image };
    const sums = times(pixels, (pixel) =>
      times(vectors, (vector) => k.variable(`sum${vector}_${pixel}`, constant(0, "f32", lanes))),
    );
    accumulate(k, parameters, buffers, place, sums);
    finish(k, parameters, buffers, place, sums);
  };
  // Neighbouring threads write neighbouring elements.
  const [slot, strip, row, image] = [
    ["slot", "slots"],
    ["strip", "strips"],
    ["outputY", "outputHeight"],
    ["image", "batch"],
  ] as const satisfies Axis[];
  const entry = { name: "conv", lanes: 1 };
  if (outputLayout === "nhwc") {
    overPositions(k, entry, [slot, strip, row, image], ([at, y, of], along) =>
      along((first) => compute(first, at, y, of)),
    );
  } else {
    overPositions(k, entry, [strip, row, slot, image], ([y, at, of], along) =>
      along((first) => compute(at, first, y, of)),
    );
  }
}

function finish(
  k: Writer,
  parameters: DirectParameters,
  { output, bias, residual }: Operands,
  place: Strip,
  sums: readonly Value[][],
): void {
  const { outputLayout, lanes, vectors } = parameters;
  const [height, width, filters] = [
    k.size("outputHeight"),
    k.size("outputWidth"),
    k.size("filters"),
  ];
  const isLast = outputLayout === "nhwc";
  const first = k.let(
    "first",
    isLast
      ? place.image
          .times(height)
          .plus(place.y)
          .times(width)
          .plus(place.x)
          .times(filters)
          .plus(place.filter)
      : place.image
          .times(filters)
          .plus(place.filter)
          .times(height)
          .plus(place.y)
          .times(width)
          .plus(place.x),
  );
  const [perPixel, perFilter] = isLast ? [filters, integer(1)] : [integer(1), height.times(width)];
  const biases = parameters.bias
    ? times(vectors, (vector) => load(k, bias, place.filter.plus(vector * lanes), lanes))
    : [];
  for (const [pixel, ofPixel] of sums.entries()) {
    const write = (): void => {
      for (const [vector, sum] of ofPixel.entries()) {
        const index = k.let(
          "index",
          first.plus(perPixel.times(pixel)).plus(perFilter.times(vector * lanes)),
        );
        const terms = [
          biases[vector],
          parameters.residual ? load(k, residual, index, lanes) : undefined,
        ];
        const total = terms.reduce<Value>((value, term) => (term ? value.plus(term) : value), sum);
        store(k, output, index, activated(k, parameters.activation, k.let("total", total)));
      }
    };
    if (pixel === 0) write();
    else k.when(place.x.plus(pixel).below(width), write);
  }
}
