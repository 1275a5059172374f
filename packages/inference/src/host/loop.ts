import type { HostStep } from "@kernelpick/lowering";
import { bytesOf } from "../data-types.js";
import { SessionError } from "../errors.js";
import { fromBytes, type HostTensor, int64s, numbersOf } from "./host-tensor.js";

/** Runs a loop's body once. Its inputs and outputs are in the order of the body's. */
export type Turn = (inputs: readonly HostTensor[]) => Promise<HostTensor[]>;

/** `output` is the place of the items among the body's outputs. */
function stacked(items: readonly HostTensor[], output: number, step: HostStep): HostTensor {
  const [first] = items;
  if (!first) {
    const { type = "f32", dims = [] } = step.body?.declared[output] ?? {};
    return fromBytes(type, [0, ...dims], new Uint8Array());
  }
  if (items.some(({ dims }) => `${dims}` !== `${first.dims}`)) {
    throw new SessionError(`node "${step.label}": a collected output changes its shape`);
  }
  const bytes = new Uint8Array(items.length * first.data.byteLength);
  for (const [index, { data }] of items.entries())
    bytes.set(bytesOf(data), index * data.byteLength);
  return fromBytes(first.type, [items.length, ...first.dims], bytes);
}

/** ONNX's Loop. The inputs are the limit, the condition, the state, and what the body takes from outside. */
export async function loop(
  inputs: readonly (HostTensor | undefined)[],
  step: HostStep,
  turn: Turn,
): Promise<HostTensor[]> {
  const [limit, given] = inputs;
  const rest = inputs.slice(2) as HostTensor[];
  const body = step.attributes.body as { graph: { inputs: readonly unknown[] } };
  let state = rest.slice(0, body.graph.inputs.length - 2);
  const captured = rest.slice(state.length);
  const collected = step.outputs.slice(state.length).map((): HostTensor[] => []);
  let condition = given ?? fromBytes("bool", [], Uint8Array.of(1));
  const [most = Infinity] = numbersOf(limit);
  // Without a condition input the specification ignores the body's, but runtimes obey it.
  for (let count = 0; count < most && numbersOf(condition)[0]; count++) {
    const [goesOn, ...results] = await turn([
      int64s([], [count]),
      condition,
      ...state,
      ...captured,
    ]);
    condition = goesOn as HostTensor;
    state = results.slice(0, state.length);
    for (const [index, item] of results.slice(state.length).entries()) collected[index]?.push(item);
  }
  return [
    ...state,
    ...collected.map((items, index) => stacked(items, 1 + state.length + index, step)),
  ];
}
