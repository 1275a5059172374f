/* Softmax and the normalisations. Scales, biases and residuals are spelt out, and fused later. */
import { type Extent, entry, floorDivide, indices, product } from "../extents.js";
import { apply, cast, coordinate, gather, minus, over, plus, times } from "../graph/formulas.js";
import { call, norm, reduce, reduceLast, softmax } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { alongAxis, moveAxis, repeatEach, reshape } from "../graph/views.js";
import { inMicrosoftDomain, type Lowering, type Lowerings, type Node, operator } from "./node.js";

/** Joins an axis with all that follow it. */
const rowsFrom = (x: Value, axis: number): Value =>
  reshape(x, [...x.shape.slice(0, axis), product(x.shape.slice(axis))]);

const epsilonOf = (node: Node, fallback = 1e-5): number =>
  node.attributes.number("epsilon", fallback);

const softmaxLowering = (log: boolean): Lowering =>
  operator("axis", (node) => {
    const x = node.input(0);
    if (node.opset < 13) return reshape(softmax(rowsFrom(x, node.axis(1)), log), x.shape);
    return moveAxis(softmax(moveAxis(x, node.axis(-1), -1), log), -1, node.axis(-1));
  });

/** The mean of each row, and the reciprocal of its deviation from that or from zero. */
function statistics(rows: Value, centred: boolean, epsilon: number): [mean: Value, scale: Value] {
  const x = cast(rows, "f32");
  const mean = reduceLast(x, "mean");
  const deviation = centred ? minus(x, mean) : x;
  return [mean, apply("rsqrt", plus(reduceLast(times(deviation, deviation), "mean"), epsilon))];
}

const layerNormalization = (centred: boolean): Lowering =>
  operator("axis epsilon stash_type", (node) => {
    const x = node.input(0);
    const rows = rowsFrom(x, node.axis(-1));
    const normal = cast(reshape(norm(rows, centred, epsilonOf(node)), x.shape), node.type());
    const extras = statistics(rows, centred, epsilonOf(node)).slice(centred ? 0 : 1);
    return [
      plus(times(normal, node.input(1)), node.optional(2)),
      ...extras.map((extra, at) =>
        node.wants(at + 1) ? reshape(extra, node.shape(at + 1)) : undefined,
      ),
    ];
  });

const skipLayerNormalization = (centred: boolean): Lowering =>
  operator("epsilon", (node) => {
    const epsilon = epsilonOf(node, 1e-12);
    const total = plus(plus(node.input(0), node.optional(centred ? 4 : 3)), node.input(1));
    const scaled = times(norm(total, centred, epsilon), node.input(2));
    return [
      centred ? plus(scaled, node.optional(3)) : scaled,
      ...statistics(total, centred, epsilon),
      total,
    ];
  });

function embedLayerNormalization(node: Node): Value[] {
  const [ids, segments, mask] = [node.input(0), node.optional(1), node.optional(7)];
  const positions = node.optional(8) ?? coordinate(entry(ids.shape, 1), 1, 2);
  const placed = plus(gather(node.input(2), 0, ids), gather(node.input(3), 0, positions));
  const total = plus(placed, segments && gather(node.input(4), 0, segments));
  const isKept = mask ? cast(apply("eq", mask, 1), "i32") : times(ids, 0);
  return [
    plus(times(norm(total, true, epsilonOf(node, 1e-12)), node.input(5)), node.input(6)),
    reshape(reduceLast(isKept, "sum"), ids.shape.slice(0, 1)),
    total,
  ];
}

const perChannel = (vector: Value, x: Value): Value =>
  alongAxis(cast(vector, x.type), 1, x.shape.length);

function batchNormalization(node: Node): Value[] {
  node.requireDefaults({ spatial: 1 });
  const x = node.input(0);
  const [scale, bias, storedMean, storedVariance] = [1, 2, 3, 4].map((index) =>
    cast(node.input(index), "f32"),
  ) as [Value, Value, Value, Value];
  const normalise = (mean: Value, variance: Value): Value => {
    const factor = over(scale, apply("sqrt", plus(variance, epsilonOf(node))));
    return plus(times(x, perChannel(factor, x)), perChannel(minus(bias, times(mean, factor)), x));
  };
  if (!node.attributes.flag("training_mode")) return [normalise(storedMean, storedVariance)];
  const others = indices(x.shape.length).filter((axis) => axis !== 1);
  const average = (of: Value): Value =>
    reshape(reduce(cast(of, "f32"), "mean", others), scale.shape);
  const mean = average(x);
  const deviation = minus(x, perChannel(mean, x));
  const variance = average(times(deviation, deviation));
  const momentum = node.attributes.number("momentum", 0.9);
  const blend = (old: Value, seen: Value): Value =>
    plus(times(old, momentum), times(seen, 1 - momentum));
  return [normalise(mean, variance), blend(storedMean, mean), blend(storedVariance, variance)];
}

function groupNormalization(node: Node, groups: Extent): Value {
  const x = node.input(0);
  const [batch, channels] = x.shape as [Extent, Extent];
  const size = floorDivide(channels, groups);
  const normal = norm(
    reshape(x, [batch, groups, product([size, ...x.shape.slice(2)])]),
    true,
    epsilonOf(node),
  );
  // Before opset 21, GroupNormalization has one scale and bias for each group.
  const [scale, bias] = [node.input(1), node.input(2)].map((vector) =>
    perChannel(vector.shape[0] === groups ? repeatEach(vector, 0, size) : vector, x),
  );
  return plus(times(reshape(normal, x.shape), scale), bias);
}

function lpNormalization(node: Node): Value {
  const [x, p] = [node.input(0), node.attributes.integer("p", 2)];
  if (p !== 1 && p !== 2) node.refuse(`p=${p}`);
  const length = reduce(x, `l${p}`, [node.axis(-1)]);
  return apply("where", apply("eq", length, 0), 0, over(x, length));
}

/** A pool along the channels, which is where the kernel takes an image's width. */
function localResponse(node: Node): Value {
  const { attributes } = node;
  const x = moveAxis(node.input(0), 1, -1);
  const { type, shape } = x;
  const [size, width] = [attributes.positive("size"), entry(shape, -1)];
  const window = { kernelW: size, padW: Math.floor((size - 1) / 2), padEndW: Math.floor(size / 2) };
  const fields = {
    batch: product(shape.slice(0, -1)),
    width,
    outW: width,
    ...window,
    type,
    kind: "average",
    countPadding: true,
  };
  const energy = call("pool", fields, { x: times(x, x) }, { name: "y", type, shape });
  const base = plus(times(energy, attributes.number("alpha", 1e-4)), attributes.number("bias", 1));
  return moveAxis(over(x, apply("pow", base, attributes.number("beta", 0.75))), -1, 1);
}

export const normalizationLowerings: Lowerings = {
  Softmax: softmaxLowering(false),
  LogSoftmax: softmaxLowering(true),
  LayerNormalization: layerNormalization(true),
  RMSNormalization: layerNormalization(false),
  SimplifiedLayerNormalization: layerNormalization(false),
  BatchNormalization: operator("epsilon momentum spatial training_mode", batchNormalization),
  InstanceNormalization: operator("epsilon", (node) => groupNormalization(node, node.extent(1))),
  GroupNormalization: operator("epsilon num_groups stash_type", (node) =>
    groupNormalization(node, node.attributes.positive("num_groups")),
  ),
  LpNormalization: operator("axis p", lpNormalization),
  LRN: operator("alpha beta bias size", localResponse),
  ...inMicrosoftDomain({
    SkipLayerNormalization: skipLayerNormalization(true),
    SkipSimplifiedLayerNormalization: skipLayerNormalization(false),
    EmbedLayerNormalization: operator("epsilon mask_index_type", embedLayerNormalization),
  }),
};
