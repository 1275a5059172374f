/* LSTM and GRU. The device has multiplied every input by the input weights; the host adds the state's part. */
import type { HostStep } from "@kernelpick/lowering";
import {
  attribute,
  floatsOf,
  type HostOperator,
  type HostTensor,
  numbersOf,
} from "./host-tensor.js";

type Gate = (x: number) => number;
type Inputs = Parameters<HostOperator>[0];

/** Moves the states of one sequence on by a token, given that token's part of each gate. */
type Cell = (projected: Float32Array, states: readonly Float32Array[]) => void;

/** One direction's share of a node. */
interface Direction {
  readonly hidden: number;
  /** Row `row` of the recurrent weights times a vector, plus that row's recurrent bias. */
  recur(row: number, vector: Float32Array): number;
  readonly gates: readonly Gate[];
  readonly index: number;
}

const gateFunctions: Readonly<Record<string, Gate>> = {
  Sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  Tanh: Math.tanh,
  Relu: (x) => Math.max(x, 0),
};

function directionOf(
  [, weights, biases]: Inputs,
  step: HostStep,
  index: number,
  defaults: readonly string[],
): Direction {
  const [, rows = 0, hidden = 0] = weights?.dims ?? [];
  const matrix = floatsOf(weights).subarray(index * rows * hidden);
  const bias = floatsOf(biases).subarray((2 * index + 1) * rows);
  const limit = attribute(step, "clip", Infinity);
  const names = attribute<readonly string[]>(step, "activations", []).slice(
    index * defaults.length,
  );
  const gates = defaults.map((name, at): Gate => {
    const gate = gateFunctions[names[at] ?? name] as Gate;
    // The third acts on an LSTM's cell, which is not clipped.
    return at > 1 ? gate : (x) => gate(Math.min(Math.max(x, -limit), limit));
  });
  function recur(row: number, vector: Float32Array): number {
    let total = bias[row] ?? 0;
    for (let at = 0, start = row * hidden; at < hidden; at++)
      total += (matrix[start + at] as number) * (vector[at] as number);
    return total;
  }
  return { hidden, recur, gates, index };
}

/** Runs every sequence in every direction. The states' inputs start at position 4. */
function unroll(
  inputs: Inputs,
  step: HostStep,
  defaults: readonly string[],
  stateCount: number,
  cellOf: (direction: Direction) => Cell,
): HostTensor[] {
  const [projected, weights, , lengths] = inputs;
  const [directions = 1, rows = 0, hidden = 0] = weights?.dims ?? [];
  const isBatchFirst = attribute<number>(step, "layout", 0) === 1;
  const [tokens = 0, batch = 0] = isBatchFirst
    ? (projected?.dims.slice(0, 2).reverse() ?? [])
    : (projected?.dims ?? []);
  const outputs = new Float32Array(tokens * directions * batch * hidden);
  const finals = Array.from({ length: stateCount }, (_, state) => {
    const initial = inputs[4 + state];
    return initial ? floatsOf(initial).slice() : new Float32Array(directions * batch * hidden);
  });
  const lengthOf = numbersOf(lengths);
  for (let index = 0; index < directions; index++) {
    const cell = cellOf(directionOf(inputs, step, index, defaults));
    const isReversed = index === 1 || attribute<string>(step, "direction", "forward") === "reverse";
    for (let item = 0; item < batch; item++) {
      const first = hidden * (isBatchFirst ? item * directions + index : index * batch + item);
      const states = finals.map((all) => all.subarray(first, first + hidden));
      const length = Math.min(lengthOf[item] ?? tokens, tokens);
      for (let turn = 0; turn < length; turn++) {
        const token = isReversed ? length - 1 - turn : turn;
        const position =
          (isBatchFirst ? item * tokens + token : token * batch + item) * directions + index;
        cell(floatsOf(projected).subarray(position * rows), states);
        outputs.set(
          states[0] ?? [],
          hidden * (isBatchFirst ? position : (token * directions + index) * batch + item),
        );
      }
    }
  }
  const stateDims = isBatchFirst ? [batch, directions, hidden] : [directions, batch, hidden];
  return [
    { type: "f32", dims: stateDims.toSpliced(Number(isBatchFirst), 0, tokens), data: outputs },
    ...finals.map((data): HostTensor => ({ type: "f32", dims: stateDims, data })),
  ];
}

export const lstm: HostOperator = (inputs, step) =>
  unroll(inputs, step, ["Sigmoid", "Tanh", "Tanh"], 2, ({ hidden, recur, gates, index }) => {
    const [f, g, h] = gates as [Gate, Gate, Gate];
    const peepholes = floatsOf(inputs[6]).subarray(3 * hidden * index);
    const isCoupled = attribute<number>(step, "input_forget", 0) === 1;
    return (projected, states) => {
      const [state, memory] = states as [Float32Array, Float32Array];
      const before = state.slice();
      for (let unit = 0; unit < hidden; unit++) {
        // The gates are input, output, forget and cell, and the first three may look at the cell.
        const sum = (gate: number, cell: number): number =>
          (projected[gate * hidden + unit] as number) +
          recur(gate * hidden + unit, before) +
          (peepholes[gate * hidden + unit] ?? 0) * cell;
        const old = memory[unit] as number;
        const input = f(sum(0, old));
        const cell = (isCoupled ? 1 - input : f(sum(2, old))) * old + input * g(sum(3, 0));
        memory[unit] = cell;
        state[unit] = f(sum(1, cell)) * h(cell);
      }
    };
  });

export const gru: HostOperator = (inputs, step) =>
  unroll(inputs, step, ["Sigmoid", "Tanh"], 1, ({ hidden, recur, gates }) => {
    const [f, g] = gates as [Gate, Gate];
    const resetsLate = attribute<number>(step, "linear_before_reset", 0) !== 0;
    return (projected, states) => {
      const [state] = states as [Float32Array];
      const before = state.slice();
      const gate = (first: number): Float32Array =>
        before.map((_, unit) =>
          f((projected[first + unit] as number) + recur(first + unit, before)),
        );
      const [update, reset] = [gate(0), gate(hidden)];
      const seen = resetsLate
        ? before
        : before.map((value, unit) => value * (reset[unit] as number));
      for (let unit = 0; unit < hidden; unit++) {
        const recurrent =
          recur(2 * hidden + unit, seen) * (resetsLate ? (reset[unit] as number) : 1);
        const kept = update[unit] as number;
        state[unit] =
          (1 - kept) * g((projected[2 * hidden + unit] as number) + recurrent) +
          kept * (before[unit] as number);
      }
    };
  });
