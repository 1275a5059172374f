/* The fields of a kernel's problem that say what kind it is, whatever its sizes and strides. */
import { entry } from "./extents.js";
import type { Product, Value } from "./graph/value.js";
import type { StepFields, Target } from "./plan.js";
import { fieldsOf } from "./sizes.js";

export function productKind(value: Product): StepFields {
  const { type, inputs, activation } = value;
  const epilogue = { type, bias: inputs.bias !== undefined, activation: activation?.name };
  if (value.kind === "matmul") return epilogue;
  const zeroPoints = value.inputs.zeroPoints !== undefined;
  if (value.kind === "integerMatmul") {
    return {
      ...epilogue,
      type: inputs.a.type,
      typeA: inputs.b.type,
      typeC: type,
      transA: "T",
      zeroPoints,
    };
  }
  const { bits, blockSize, isPacked } = value;
  return {
    ...epilogue,
    typeA: `q${bits}`,
    blockSize,
    zeroPoints,
    ...(isPacked && { weightLayout: "packed" }),
  };
}

export const attentionKind = ({ type, inputs, causal }: Value<"attention">): StepFields => ({
  type,
  headSize: entry(inputs.q.shape, 3),
  valueSize: entry(inputs.v.shape, 3),
  causal,
  mask: inputs.mask ? "additive" : "none",
  lengths: inputs.lengths !== undefined,
});

/** Matrix units read 16-bit filters in runs of eight channels. Other kernels read eight filters at once. */
export function weightLayoutOf(value: Value<"conv">): "nhwc" | "packed" {
  const { type, groups, transposed, inputs } = value;
  const isInRuns = groups === 1 && !transposed && Number(inputs.x.shape[1]) % 8 === 0;
  return type === "f16" && isInRuns ? "nhwc" : "packed";
}

/** A convolution along one axis has a height of 1. */
export function convolutionKind(value: Value<"conv">): StepFields {
  const { inputs, window, activation, groups, transposed, type } = value;
  const [down, across] = [window.at(-2), window.at(-1)];
  return {
    channels: inputs.x.shape[1],
    filters: value.shape[1],
    kernel: down ? inputs.weights.shape[2] : 1,
    kernelWidth: inputs.weights.shape.at(-1),
    stride: down?.stride ?? 1,
    strideWidth: across?.stride,
    dilation: down?.dilation ?? 1,
    dilationWidth: across?.dilation,
    groups,
    transposed,
    type,
    layout: "nhwc",
    outputLayout: "nhwc",
    weightLayout: weightLayoutOf(value),
    bias: inputs.bias !== undefined,
    residual: inputs.residual !== undefined,
    activation: activation?.name,
    clipMin: activation?.bounds?.[0],
    clipMax: activation?.bounds?.[1],
  };
}

function sampleProblem(value: Value): [op: string, fields: StepFields] | undefined {
  switch (value.kind) {
    case "matmul":
    case "blockMatmul":
    case "integerMatmul":
      return ["gemm", { ...productKind(value), m: 256, n: 16, k: 256 }];
    case "attention":
      return ["attention", { ...attentionKind(value), queries: 16, keys: 16 }];
    case "conv": {
      const kind = convolutionKind(value);
      const reach = (size: unknown, dilation: unknown): number => Number(size) * Number(dilation);
      const [height, width] = [
        reach(kind.kernel, kind.dilation),
        reach(kind.kernelWidth, kind.dilationWidth),
      ];
      return ["conv", { ...kind, height, width }];
    }
    default:
      return undefined;
  }
}

/** Whether the target has a kernel for a value. */
export type HasKernel = (value: Value) => boolean;

export function kernelsOf({ runs }: Target): HasKernel {
  const answers = new Map<string, boolean>();
  return (value) => {
    if (value.kind === "conv" && value.window.length > 2) return false;
    const [op, fields] = sampleProblem(value) ?? [];
    if (!op || !fields) return true;
    // What kind of kernel it takes has to be known now.
    if (Object.values(fields).some((field) => typeof field === "object")) return false;
    const question = JSON.stringify([op, fields]);
    const answer = answers.get(question) ?? runs?.(op, fieldsOf({ fields }, {})) ?? true;
    answers.set(question, answer);
    return answer;
  };
}
