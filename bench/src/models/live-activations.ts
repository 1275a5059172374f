/** What a model's own graph needs for activations, whoever runs it. */
import { type DataType, inferShapes, type Model, modelSymbols } from "@kernelpick/shape-inference";

const elementBytes: Partial<Record<DataType, number>> = { FLOAT: 4, INT32: 4, INT64: 8 };

/**
 * The most bytes that are live at once, when the nodes run in the file's order. A tensor that depends
 * on no input is a weight. One whose size depends on the data counts for nothing.
 */
export function largestLiveBytes(model: Model, sizes: Readonly<Record<string, number>>): number {
  const symbols = modelSymbols(model);
  const dims = Object.fromEntries(Object.entries(sizes).filter(([name]) => symbols.includes(name)));
  const { tensors } = inferShapes(model, { dims });
  const { inputs, nodes, outputs, constants } = model.graph;

  function bytesOf(name: string): number {
    const { dtype, shape = [0] } = tensors.get(name) ?? {};
    const extents = shape.map((extent) => (typeof extent === "number" ? extent : 0));
    return extents.reduce((size, extent) => size * extent, (dtype && elementBytes[dtype]) ?? 1);
  }

  const lastUses = new Map(nodes.flatMap((node, at) => node.inputs.map((name) => [name, at])));
  for (const name of outputs) lastUses.set(name, nodes.length);
  let live = inputs.map(({ name }) => name).filter((name) => !constants?.has(name));
  let largest = 0;
  for (const [at, node] of nodes.entries()) {
    if (node.inputs.some((name) => live.includes(name))) live.push(...node.outputs);
    largest = Math.max(
      largest,
      live.reduce((total, name) => total + bytesOf(name), 0),
    );
    live = live.filter((name) => (lastUses.get(name) ?? at) > at);
  }
  return largest;
}
