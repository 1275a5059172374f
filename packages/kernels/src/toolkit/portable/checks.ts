/** The checks of a portable operation, from its float64 reference. */
import { type Problem, type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { Check, Expectation, Pattern, Tolerance } from "../../check.js";
import type { Family } from "../../family.js";
import { drawValues, type Random, seededRandom } from "../../random.js";
import { roundTo, storageBytes } from "../../storage.js";
import { operandOf, type PortableKernels, type Tensor } from "./operation.js";

/** The values of each tensor that is read, one for each element. */
export type Inputs = Readonly<Record<string, Float64Array>>;

/** What a kernel leaves in `y`, before it is cast to that tensor's type. */
export interface Outcome {
  readonly values: Float64Array;
  /** Where each value lies, unless they fill the tensor. */
  readonly positions?: Uint32Array;
  /** The error that computing a float in f32 may add. By default it adds none. */
  readonly tolerance?: Tolerance;
}

export interface Oracle<Subject> {
  reference(problem: Subject, inputs: Inputs): Outcome;
  /** The values of an input that must not be just any small numbers, such as indices. */
  draw?(problem: Subject, tensor: Tensor<number>, random: Random): Float64Array | undefined;
}

const floatUlps: Partial<Record<TensorType, number>> = { f32: 0, f16: 2 ** -10, bf16: 2 ** -7 };

export function isFloat(type: TensorType): type is "f32" | "f16" | "bf16" {
  return type in floatUlps;
}

/** A number as a tensor of a type holds it. Floats are cut towards zero, and narrow integers wrap. */
export function castTo(type: TensorType, value: number): number {
  if (isFloat(type)) return roundTo(type, value);
  if (type === "bool") return +(value !== 0);
  const [whole, bits] = [Math.trunc(value) || 0, tensorTypeBits[type]];
  if (bits === 64) return whole;
  const raised = whole << (32 - bits);
  return type.startsWith("i") ? raised >> (32 - bits) : raised >>> (32 - bits);
}

/** Small numbers that every type of their kind holds exactly. */
export function drawSmall({ type, length }: Tensor<number>, random: Random): Float64Array {
  return drawValues(length, () => {
    if (isFloat(type)) return Math.round(128 * random() - 64) / 16 + 0;
    const whole = Math.floor(random() * (type === "bool" ? 2 : 16));
    return type.startsWith("i") ? whole - 8 : whole;
  });
}

export function withChecks<Subject extends Problem>(
  kernels: PortableKernels<Subject>,
  oracle: Oracle<Subject>,
): Family<Subject> {
  return {
    ...kernels,
    checks(problem, seed) {
      const [random, tensors] = [seededRandom(seed), kernels.tensors(problem)];
      const inputs = tensors
        .filter(({ access }) => access !== "write")
        .map((of) => [of.name, oracle.draw?.(problem, of, random) ?? drawSmall(of, random)]);
      const values: Inputs = Object.fromEntries(inputs);
      return [checkOf("random", tensors, values, oracle.reference(problem, values))];
    },
  };
}

export function checkOf(
  name: string,
  tensors: readonly Tensor<number>[],
  values: Inputs,
  outcome: Outcome,
): Check {
  const inputs: Record<string, Pattern> = {};
  const outputs: Record<string, Expectation> = {};
  for (const tensor of tensors) {
    const given = values[tensor.name];
    if (given) inputs[tensor.name] = { values: inUnits(tensor, given) };
    if (tensor.access !== "read") outputs[tensor.name] = expectation(tensor, outcome);
  }
  return { name, inputs, outputs };
}

function expectation(tensor: Tensor<number>, outcome: Outcome): Expectation {
  const { positions, tolerance } = outcome;
  const cast = outcome.values.map((value) => castTo(tensor.type, value));
  const units = unitsPerElement(tensor);
  const ulp = floatUlps[tensor.type];
  return {
    values: inUnits(tensor, cast),
    axes: positions && [
      { extent: units, stride: 1, offsets: 1 },
      { extent: positions.length, stride: units, positions, offsets: units },
    ],
    // The least error can tip the rounding to a 16-bit type.
    tolerance:
      tolerance && ulp !== undefined
        ? { absolute: tolerance.absolute, relative: tolerance.relative + ulp }
        : undefined,
  };
}

function unitsPerElement(tensor: Tensor<number>): number {
  return tensorTypeBits[tensor.type] / (8 * storageBytes[operandOf(tensor).type]);
}

/** Elements as the units that their operand is counted in. */
function inUnits(tensor: Tensor<number>, values: Float64Array): ArrayLike<number> {
  const units = unitsPerElement(tensor);
  if (units === 1) return values;
  if (units < 1) {
    const nibble = (at: number): number => (values[at] ?? 0) & 15;
    const pairs = new Uint8Array(Math.ceil(values.length / 2));
    return pairs.map((_, at) => nibble(2 * at) | (nibble(2 * at + 1) << 4));
  }
  if (tensorTypeBits[tensor.type] === 16) return new Uint8Array(new Int16Array(values).buffer);
  return new Int32Array(BigInt64Array.from(values, BigInt).buffer);
}

/** Where each position of the axes `n0`, `n1`, … lies in a view, with axis 0 counting fastest. */
export function viewPositions(problem: Problem, view: string): Int32Array {
  let positions = Int32Array.of(Number(problem[`${view}Offset`]));
  for (let axis = 0; axis < Number(problem.rank); axis++) {
    const [inner, stride] = [positions, Number(problem[`${view}${axis}`])];
    positions = new Int32Array(inner.length * Number(problem[`n${axis}`])).map(
      (_, at) => (inner[at % inner.length] as number) + Math.floor(at / inner.length) * stride,
    );
  }
  return positions;
}

/** A value for each element of a row-major tensor, from its coordinates. */
export function tabulate<const Shape extends readonly number[]>(
  shape: Shape,
  value: (coordinates: { readonly [Axis in keyof Shape]: number }) => number,
): Float64Array {
  const coordinates = shape.map(() => 0);
  return drawValues(
    shape.reduce((count, extent) => count * extent, 1),
    () => {
      const result = value(coordinates as { [Axis in keyof Shape]: number });
      for (let axis = shape.length - 1; axis >= 0; axis--) {
        coordinates[axis] = ((coordinates[axis] as number) + 1) % (shape[axis] as number);
        if (coordinates[axis] !== 0) break;
      }
      return result;
    },
  );
}
