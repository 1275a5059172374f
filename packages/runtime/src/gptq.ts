/** Repacks a layer of a GPTQ checkpoint into the layout that the kernels of every back end read. */
import { CallError } from "./call-error.js";

/** A linear layer's tensors and settings, as a GPTQ checkpoint has them. */
export interface GptqLayer<Scales> {
  /** The layer's outputs. */
  readonly outputs: number;
  /** The checkpoint's `bits`. */
  readonly bits: 4 | 8;
  /** The checkpoint's `group_size`. With -1, each output has a single group. */
  readonly groupSize: number;
  /** The checkpoint's `checkpoint_format`. The default, `gptq`, stores each zero point less one. */
  readonly format?: "gptq" | "gptq_v2";
  /** [inputs · bits / 32][outputs] words, each with its first number in the lowest bits. */
  readonly qweight: Int32Array | Uint32Array;
  /** [groups][outputs · bits / 32] words. */
  readonly qzeros: Int32Array | Uint32Array;
  /** [groups][outputs], of the activations' type. f16 and bf16 come as their bits. */
  readonly scales: Scales;
  /** `g_idx`, the group of each input. Without it, the groups follow each other. */
  readonly groupIndices?: ArrayLike<number>;
}

/** A layer that is ready to multiply. */
export interface RepackedLayer<Scales> {
  /** The weights' part of a call of `gemm`. Zero points that are all in the middle are left out. */
  readonly weights: {
    readonly m: number;
    readonly k: number;
    readonly typeA: "q4" | "q8";
    readonly blockSize: number;
    readonly a: Uint8Array;
    readonly scales: Scales;
    readonly zeroPoints?: Uint8Array;
  };
  /** If the inputs were reordered to join their groups, row i of B must be input `order[i]`. */
  readonly order?: Int32Array;
}

const blockSizes = [128, 64, 32, 16];

/**
 * Repacks a GPTQ layer for `gemm`. Do it once, when the checkpoint is loaded.
 *
 * @param layer - The layer's tensors, which are left as they are.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { createRuntime, repackGptq } from "@kernelpick/runtime";
 *
 * // Eight outputs by 32 inputs, whose weights are all (9 - 8) · 0.5.
 * const { weights } = repackGptq({
 *   outputs: 8, bits: 4, groupSize: 32,
 *   qweight: new Uint32Array(4 * 8).fill(0x99999999),
 *   qzeros: Uint32Array.of(0x77777777),
 *   scales: new Float32Array(8).fill(0.5),
 * });
 * const runtime = createRuntime(await openWasmDevice());
 * const { c } = await runtime.gemm({ ...weights, n: 1, b: new Float32Array(32).fill(1) });
 * console.log(c[0]); // → 16
 * ```
 */
export function repackGptq<Scales extends Float32Array | Uint16Array>(
  layer: GptqLayer<Scales>,
): RepackedLayer<Scales> {
  const { outputs: m, bits, qweight } = layer;
  const groups = groupsOf(layer);
  const k = groups.length;
  const order = groups.map((_, input) => input);
  const isSorted = groups.every((group, input) => group >= (groups[input - 1] ?? 0));
  if (!isSorted) order.sort((one, other) => (groups[one] as number) - (groups[other] as number));
  const sorted = order.map((input) => groups[input] as number);
  const blockSize = blockSizes.find((size) =>
    sorted.every((group, at) => group === sorted[at - (at % size)]),
  );
  if (!blockSize)
    throw new CallError("each group of a GPTQ layer must have a multiple of 16 inputs");

  const blockGroups = sorted.filter((_, at) => at % blockSize === 0);
  const rowWords = (blockGroups.length * blockSize * bits) / 32;
  const words = transposed(isSorted ? qweight : reordered(layer, order), m, rowWords);
  const a = new Uint8Array(words.buffer);
  const weights = { m, k, typeA: `q${bits}`, blockSize, a, ...tables(layer, blockGroups) } as const;
  return { weights, ...(!isSorted && { order }) };
}

/** The group of each input, once the tensors are known to fit each other. */
function groupsOf(layer: GptqLayer<ArrayLike<number>>): Int32Array {
  const { outputs, bits, groupSize, format = "gptq", groupIndices } = layer;
  if (bits !== 4 && bits !== 8) throw new CallError(`GPTQ's bits must be 4 or 8, not ${bits}`);
  if (format !== "gptq" && format !== "gptq_v2") {
    throw new CallError(`the format must be gptq or gptq_v2, not ${format}`);
  }
  if (!(groupSize > 0 || groupSize === -1)) {
    throw new CallError(`groupSize must be positive or -1, not ${groupSize}`);
  }
  const perWord = 32 / bits;
  if (!(outputs > 0) || outputs % perWord || layer.qweight.length % outputs) {
    throw new CallError(`outputs=${outputs} must be a multiple of ${perWord}, and divide qweight`);
  }
  const inputs = (layer.qweight.length / outputs) * perWord;
  const size = groupSize > 0 ? groupSize : inputs;
  const count = Math.ceil(inputs / size);
  const lengths = {
    qzeros: (count * outputs) / perWord,
    scales: count * outputs,
    groupIndices: inputs,
  };
  for (const [name, wanted] of Object.entries(lengths)) {
    const length = layer[name as keyof typeof lengths]?.length ?? wanted;
    if (length === wanted) continue;
    const shape = `${outputs} outputs, ${inputs} inputs and groups of ${size}`;
    throw new CallError(`${name} has ${length} elements, where ${shape} take ${wanted}`);
  }
  const groups = Int32Array.from({ length: inputs }, (_, at) => groupIndices?.[at] ?? at / size);
  const stray = groups.find((group) => group < 0 || group >= count);
  if (stray !== undefined) throw new CallError(`there are ${count} groups, but none is ${stray}`);
  return groups;
}

/** `qweight` with its inputs in another order. */
function reordered({ outputs, bits, qweight }: GptqLayer<unknown>, order: Int32Array): Uint32Array {
  const [perWord, mask] = [32 / bits, 2 ** bits - 1];
  const words = new Uint32Array(qweight.length);
  for (const [place, input] of order.entries()) {
    const [from, to] = [
      Math.floor(input / perWord) * outputs,
      Math.floor(place / perWord) * outputs,
    ];
    const [down, up] = [(input % perWord) * bits, (place % perWord) * bits];
    for (let row = 0; row < outputs; row++) {
      (words[to + row] as number) |= (((qweight[from + row] as number) >>> down) & mask) << up;
    }
  }
  return words;
}

/** Works on a few rows at a time, so that both sides stay in the cache. */
function transposed(words: ArrayLike<number>, rows: number, rowWords: number): Uint32Array {
  const [band, result] = [16, new Uint32Array(rows * rowWords)];
  for (let top = 0; top < rows; top += band) {
    const bottom = Math.min(top + band, rows);
    for (let word = 0; word < words.length / rows; word++) {
      for (let row = top; row < bottom; row++) {
        result[row * rowWords + word] = words[word * rows + row] as number;
      }
    }
  }
  return result;
}

/** Each block's scale and zero point, given the group that it lies in. */
function tables<Scales extends Float32Array | Uint16Array>(
  { outputs, bits, format, qzeros, scales: given }: GptqLayer<Scales>,
  blockGroups: Int32Array,
): { scales: Scales; zeroPoints?: Uint8Array } {
  const [blocks, perWord, perByte] = [blockGroups.length, 32 / bits, 8 / bits];
  const rowBytes = Math.ceil(blocks / perByte);
  const scales = new (given.constructor as new (length: number) => Scales)(outputs * blocks);
  const zeroPoints = new Uint8Array(outputs * rowBytes);
  let isSymmetric = true;
  for (const [block, group] of blockGroups.entries()) {
    for (let row = 0; row < outputs; row++) {
      const at = group * outputs + row;
      const stored = (qzeros[Math.floor(at / perWord)] as number) >>> ((at % perWord) * bits);
      // Less one, a zero point of 0 wraps round within its own bits.
      const zero = (format === "gptq_v2" ? stored : stored + 1) & (2 ** bits - 1);
      const byte = row * rowBytes + Math.floor(block / perByte);
      (zeroPoints[byte] as number) |= zero << ((block % perByte) * bits);
      scales[row * blocks + block] = given[at] as number;
      isSymmetric &&= zero === 2 ** (bits - 1);
    }
  }
  return isSymmetric ? { scales } : { scales, zeroPoints };
}
