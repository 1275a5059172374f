/* onnxruntime's searches, which run a decoder token by token until the sequences are full. */
import { add, multiply, subtract } from "../extent/arithmetic.js";
import { maximum } from "../extent/comparison.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { keepPass, type Pass, runSubgraph } from "../infer/walk.js";
import type { Rule, Rules } from "../rule.js";
import type { Shape, Tensor } from "../tensor.js";
import { costless, forEach, inMicrosoftDomain } from "./common.js";

/** The shape that a search gives an input of a subgraph, from its position and declared shape. */
type Feeder = (position: number, declared: Shape, name: string) => Shape;

function run(node: NodeContext, attribute: string, times: Extent, feed: Feeder): Pass {
  const graph = node.attributes.graph(attribute);
  const inputs = graph.inputs
    .filter(({ name }) => !graph.constants?.has(name))
    .map(({ name, dtype, shape }, position): Tensor => {
      const declared = shape?.map((extent) => (typeof extent === "number" ? extent : node.fresh()));
      return { dtype, shape: declared && feed(position, declared, name) };
    });
  const pass = runSubgraph(node, graph, inputs);
  keepPass(node, pass, times);
  return pass;
}

/** The inputs are the tokens, their positions, a mask, and then each layer's keys and values. */
function runDecoderOnly(node: NodeContext, rows: Extent, length: Extent): void {
  const isShared = node.attributes
    .graph("decoder")
    .inputs.some(({ name }) => name === "past_sequence_length");
  const feeder =
    (tokens: Extent, past: Extent): Feeder =>
    (position, declared) => {
      if (position < 3) return [rows, position < 2 ? tokens : add(past, tokens)];
      return declared.length === 5
        ? declared.with(1, rows).with(3, isShared ? length : past)
        : declared;
    };
  const prompt = node.extent(0, 1);
  run(node, node.attributes.has("init_decoder") ? "init_decoder" : "decoder", 1, feeder(prompt, 0));
  run(node, "decoder", maximum(0, subtract(length, add(prompt, 1))), feeder(1, node.fresh()));
}

/** The encoder's subgraph also makes the keys and values that the decoder's cross-attention reads. */
function runEncoderDecoder(node: NodeContext, rows: Extent, length: Extent): void {
  const batch = node.extent(0, 0);
  const { frame } = run(node, "encoder", 1, (position, declared, name) => {
    if (name === "decoder_input_ids") return node.inputs[10]?.shape ?? [batch, 1];
    return position < 2 ? node.shape(0) : declared;
  });
  run(node, "decoder", maximum(0, subtract(length, 2)), (position, declared, name) => {
    if (position === 0) return [rows, 1];
    if (name === "encoder_attention_mask") return [rows, node.extent(0, 1)];
    const encoded = name.includes("self")
      ? undefined
      : frame.tensors.get(name.replace("past", "present"));
    return declared.length > 1 ? (encoded?.shape ?? declared).with(0, rows) : declared;
  });
}

function search(hasBeams: boolean): Rule {
  return {
    ...costless,
    needsValues: hasBeams ? [1, 3, 4] : [1],
    outputs(node) {
      const given = (index: number): Extent => node.scalar(index) ?? node.fresh();
      const [batch, length] = [node.extent(0, 0), given(1)];
      const runModel = node.attributes.flag("model_type") ? runEncoderDecoder : runDecoderOnly;
      runModel(node, hasBeams ? multiply(batch, given(3)) : batch, length);
      if (!hasBeams) return [{ dtype: "INT32", shape: [batch, length] }];
      const returned = [batch, given(4)];
      return [{ dtype: "INT32", shape: [...returned, length] }, { shape: returned }];
    },
  };
}

export const textGenerationRules: Rules = inMicrosoftDomain({
  ...forEach("GreedySearch Sampling", search(false)),
  ...forEach("BeamSearch WhisperBeamSearch", search(true)),
});
