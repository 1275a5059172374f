/** What each of PyTorch's operators is to us. Arguments are numbered as in `native_functions.yaml`. */
import {
  attention,
  convSchema,
  type Fields,
  fft,
  normSchema,
  type Problem,
  softmaxSchema,
  topk,
} from "@kernelpick/problem-key";
import { WorkloadError } from "../../workload-error.js";
import { type Call, notedCall } from "../log-format.js";
import { elementType, type OperatorCall, product, type TracedTensor } from "./operator-call.js";
import { productReaders, productWrappers, type Reader } from "./products.js";

const once = (problem: Problem): Call => ({ problem, count: 1 });

function around({ shape }: TracedTensor, dim: number): Record<"rows" | "n" | "inner", number> {
  const axis = dim < 0 ? dim + shape.length : dim;
  const [rows, inner] = [product(shape.slice(0, axis)), product(shape.slice(axis + 1))];
  return { rows, n: shape[axis] ?? 1, inner };
}

function softmax(log: boolean): Reader {
  return (call) => {
    const input = call.tensor(0);
    const { rows, n, inner } = around(input, call.number(1, -1));
    if (inner > 1) throw new WorkloadError("no problem has a softmax along an inner axis");
    return once(softmaxSchema.make({ rows, n, log, type: elementType(input) }));
  };
}

/** Without an epsilon, PyTorch's RMS norm takes that of f32, in which it sums. */
function norm(kind: "layer" | "rms"): Reader {
  return (call) => {
    const [input, scale] = [call.tensor(0), call.optionalTensor(2)];
    const n = product(call.numbers(1, scale?.shape ?? input.shape.slice(-1)));
    const problem = normSchema.make({
      rows: product(input.shape) / n,
      n,
      kind,
      type: elementType(input),
      scale: scale !== undefined,
      bias: kind === "layer" && call.optionalTensor(3) !== undefined,
      epsilon: kind === "layer" ? call.number(4, 1e-5) : call.number(3, 2 ** -23),
    });
    return once(problem);
  };
}

/** PyTorch copies a tensor whose rows are not contiguous, or that is broadcast. */
function headStrides(name: string, { shape, strides }: TracedTensor): Fields {
  if (strides[3] !== 1 || strides.some((stride, axis) => stride === 0 && shape[axis] !== 1))
    return {};
  const [batch, head, token] = strides;
  return {
    [`${name}BatchStride`]: batch,
    [`${name}HeadStride`]: head,
    [`${name}TokenStride`]: token,
  };
}

function maskFields(mask: TracedTensor): Fields {
  const stride = (axis: number): number =>
    (mask.shape.at(axis) ?? 1) > 1 ? (mask.strides.at(axis) ?? 0) : 0;
  return {
    ...(mask.type === "bool"
      ? { mask: "boolean" }
      : { mask: "additive", maskType: elementType(mask) }),
    maskQueryStride: stride(-2),
    maskHeadStride: stride(-3),
    maskBatchStride: stride(-4),
  };
}

function attending(at: { mask?: number; dropout: number; causal: number; scale: number }): Reader {
  return (call) => {
    const [q, k, v] = [0, 1, 2].map((position) => {
      const { shape, strides, type } = call.tensor(position, [3, 4]);
      return shape.length === 4
        ? { shape, strides, type }
        : { shape: [1, ...shape], strides: [0, ...strides], type };
    }) as [TracedTensor, TracedTensor, TracedTensor];
    const [[batch, heads, queries, headSize], [, kvHeads, keys]] = [q.shape, k.shape];
    const mask = call.optionalTensor(at.mask ?? -1);
    const causal = call.number(at.causal, 0) === 1;
    const problem = attention({
      ...{ batch, heads, kvHeads, queries, headSize, causal, valueSize: v.shape[3] },
      // PyTorch's causal mask starts at the first key, so no query sees the keys beyond the last.
      keys: causal ? Math.min(keys ?? 0, queries ?? 0) : keys,
      type: elementType(q),
      scale: call.number(at.scale, 0),
      layout: (q.strides[1] ?? 0) < (q.strides[2] ?? 0) ? "tokens" : "heads",
      kvLayout: "heads",
      ...{ ...headStrides("q", q), ...headStrides("k", k), ...headStrides("v", v) },
      ...(mask && maskFields(mask)),
    });
    return notedCall(problem, 1, [
      call.number(at.dropout, 0) > 0 && "dropout",
      causal && problem.keys < problem.queries && "a causal mask that starts at the first key",
    ]);
  };
}

const isChannelsLast = ({ shape, strides }: TracedTensor): boolean =>
  shape.length === 4 && strides[1] === 1 && shape[1] !== 1 && strides[3] !== 1;

function convolving(
  at: { dilation: number; groups: number; outputPad?: number },
  flag?: number,
): Reader {
  return (call) => {
    const [input, weights] = [call.tensor(0, [3, 4]), call.tensor(1, [3, 4])];
    const transposed = flag === undefined ? at.outputPad !== undefined : call.number(flag) === 1;
    const groups = call.number(at.groups);
    // One dimension is a height of 1, and one number serves both of two.
    const both = (
      name: string,
      ofWidth: string,
      values: readonly number[],
      unit: number,
    ): Fields => ({
      [name]: input.shape.length === 3 ? unit : values[0],
      [ofWidth]: values.at(-1),
    });
    const problem = convSchema.make({
      batch: input.shape[0],
      channels: input.shape[1],
      filters: transposed ? (weights.shape[1] ?? 0) * groups : weights.shape[0],
      ...both("height", "width", input.shape.slice(2), 1),
      ...both("kernel", "kernelWidth", weights.shape.slice(2), 1),
      ...both("stride", "strideWidth", call.numbers(3), 1),
      ...both("pad", "padLeft", call.numbers(4), 0),
      ...both("dilation", "dilationWidth", call.numbers(at.dilation), 1),
      ...(transposed && both("outputPad", "outputPadWidth", call.numbers(at.outputPad ?? -1), 0)),
      groups,
      transposed,
      type: elementType(input),
      layout: isChannelsLast(input) || isChannelsLast(weights) ? "nhwc" : "nchw",
      bias: call.optionalTensor(2) !== undefined,
    });
    return once(problem);
  };
}

function selection(call: OperatorCall): Call {
  const input = call.tensor(0);
  const fields = { k: call.number(1), largest: call.number(3, 1), type: elementType(input) };
  return once(topk({ ...around(input, call.number(2, -1)), ...fields }));
}

function fourier(kind: "c2c" | "r2c" | "c2r"): Reader {
  return (call) => {
    const input = call.tensor(0);
    const lengths = call.numbers(1).map((dim) => around(input, dim).n);
    if (lengths.length > 2) throw new WorkloadError("no problem has an FFT of three dimensions");
    const isInverse = kind === "c2r" || (kind === "c2c" && call.number(3) === 0);
    const problem = fft({
      n: kind === "c2r" ? call.number(3) : lengths.at(-1),
      rows: lengths.at(-2),
      batch: product(input.shape) / product(lengths),
      kind,
      direction: isInverse ? "inverse" : "forward",
      type: elementType({ ...input, type: input.type.replace(/.*complex<(.*)>/, "$1") }),
    });
    return once(problem);
  };
}

const convolution = convolving({ dilation: 5, outputPad: 7, groups: 8 }, 6);

/** Operators that are one problem each, whatever they call in turn. */
export const operatorReaders: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    ...productReaders,
    _softmax: softmax(false),
    _log_softmax: softmax(true),
    native_layer_norm: norm("layer"),
    rms_norm: norm("rms"),
    _fused_rms_norm: norm("rms"),
    scaled_dot_product_attention: attending({ mask: 3, dropout: 4, causal: 5, scale: 6 }),
    _scaled_dot_product_flash_attention: attending({ dropout: 3, causal: 4, scale: 6 }),
    _scaled_dot_product_flash_attention_for_cpu: attending({
      mask: 5,
      dropout: 3,
      causal: 4,
      scale: 6,
    }),
    _scaled_dot_product_efficient_attention: attending({
      mask: 3,
      dropout: 5,
      causal: 6,
      scale: 7,
    }),
    _scaled_dot_product_cudnn_attention: attending({ mask: 3, dropout: 5, causal: 6, scale: 8 }),
    convolution,
    _convolution: convolution,
    topk: selection,
    _fft_c2c: fourier("c2c"),
    _fft_r2c: fourier("r2c"),
    _fft_c2r: fourier("c2r"),
  }),
);

/** Operators that call those above, after any casts and copies. They count only where they do not. */
export const wrapperReaders: ReadonlyMap<string, Reader> = new Map(
  Object.entries({
    ...productWrappers,
    softmax: softmax(false),
    log_softmax: softmax(true),
    layer_norm: norm("layer"),
    conv1d: convolving({ dilation: 5, groups: 6 }),
    conv2d: convolving({ dilation: 5, groups: 6 }),
    conv_transpose1d: convolving({ outputPad: 5, groups: 6, dilation: 7 }),
    conv_transpose2d: convolving({ outputPad: 5, groups: 6, dilation: 7 }),
  }),
);
