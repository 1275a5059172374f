import { gzipSync } from "node:zlib";
import { builtInSchemas } from "@kernelpick/problem-key";
import type { WorkloadOptions } from "@kernelpick/workloads";
import { expect, test } from "vitest";
import { read } from "./read.js";

const sizes = {
  hidden_size: 48,
  intermediate_size: 80,
  num_hidden_layers: 3,
  num_attention_heads: 4,
  vocab_size: 101,
};
const llama = { ...sizes, model_type: "llama", num_key_value_heads: 2 };
const gpt2 = { model_type: "gpt2", n_embd: 48, n_layer: 3, n_head: 4, vocab_size: 101 };
const bert = { ...sizes, model_type: "bert" };

const workloadOf = (config: object, options: WorkloadOptions = {}) =>
  read(JSON.stringify(config), { dims: ["tokens=7"], schemas: builtInSchemas, ...options });

async function calls(config: object, options?: WorkloadOptions, op = "") {
  const { entries } = await workloadOf(config, options);
  return entries
    .map(({ problem, count }) => `${builtInSchemas.of(problem).format(problem)} @${count}`)
    .filter((call) => call.startsWith(op));
}

const rms = "norm:rows=7,n=48,kind=rms,epsilon=0.000001,scale=true";
const grouped = "attention:heads=4,kvHeads=2,queries=7,keys=7";
const cached = "layout=tokens,kvLayout=heads";
const gatedMlp = ["gemm:m=80,n=7,k=48,transA=T @6", "gemm:m=48,n=7,k=80,transA=T @3"];
const logits = "gemm:m=101,n=7,k=48,transA=T @1";

test.each([
  [
    llama,
    [
      `${rms} @7`,
      "gemm:m=48,n=7,k=48,transA=T @6",
      "gemm:m=24,n=7,k=48,transA=T @6",
      `${grouped},headSize=12,causal=true,${cached} @3`,
      ...gatedMlp,
      logits,
    ],
  ],
  [
    { ...llama, model_type: "qwen2", sliding_window: 4 },
    [
      `${rms} @7`,
      "gemm:m=48,n=7,k=48,transA=T,bias=true @3",
      "gemm:m=24,n=7,k=48,transA=T,bias=true @6",
      `${grouped},headSize=12,causal=true,${cached} @3`,
      "gemm:m=48,n=7,k=48,transA=T @3",
      ...gatedMlp,
      logits,
    ],
  ],
  [
    { ...llama, model_type: "gemma2", head_dim: 16, sliding_window: 4, query_pre_attn_scalar: 64 },
    [
      `${rms} @13`,
      "gemm:m=64,n=7,k=48,transA=T @3",
      "gemm:m=32,n=7,k=48,transA=T @6",
      `${grouped},headSize=16,causal=true,window=4,scale=0.125,softCap=50,${cached} @2`,
      `${grouped},headSize=16,causal=true,scale=0.125,softCap=50,${cached} @1`,
      "gemm:m=48,n=7,k=64,transA=T @3",
      ...gatedMlp,
      logits,
    ],
  ],
  [
    { ...sizes, model_type: "phi" },
    [
      "norm:rows=7,n=48,scale=true,bias=true @4",
      "gemm:m=48,n=7,k=48,transA=T,bias=true @12",
      "attention:heads=4,queries=7,keys=7,headSize=12,causal=true @3",
      "gemm:m=80,n=7,k=48,transA=T,bias=true @3",
      "gemm:m=48,n=7,k=80,transA=T,bias=true @3",
      "gemm:m=101,n=7,k=48,transA=T,bias=true @1",
    ],
  ],
  [
    { ...llama, model_type: "phi3" },
    [
      "norm:rows=7,n=48,kind=rms,scale=true @7",
      "gemm:m=96,n=7,k=48,transA=T @3",
      `${grouped},headSize=12,causal=true @3`,
      "gemm:m=48,n=7,k=48,transA=T @3",
      "gemm:m=160,n=7,k=48,transA=T @3",
      "gemm:m=48,n=7,k=80,transA=T @3",
      logits,
    ],
  ],
  [
    gpt2,
    [
      "norm:rows=7,n=48,scale=true,bias=true @7",
      "gemm:m=144,n=7,k=48,bias=true @3",
      "attention:heads=4,queries=7,keys=7,headSize=12,causal=true,layout=packed,kvLayout=heads @3",
      "gemm:m=48,n=7,k=48,bias=true @3",
      "gemm:m=192,n=7,k=48,bias=true @3",
      "gemm:m=48,n=7,k=192,bias=true @3",
      logits,
    ],
  ],
  [
    bert,
    [
      "norm:rows=7,n=48,epsilon=1e-12,scale=true,bias=true @7",
      "gemm:m=48,n=7,k=48,transA=T,bias=true @12",
      "attention:heads=4,queries=7,keys=7,headSize=12,layout=tokens @3",
      "gemm:m=80,n=7,k=48,transA=T,bias=true @3",
      "gemm:m=48,n=7,k=80,transA=T,bias=true @3",
      "gemm:m=48,n=1,k=48,transA=T,bias=true @1",
    ],
  ],
])("the calls of $model_type", async (config, expected) => {
  expect(await calls(config)).toEqual(expected);
});

test("Qwen 3 normalises each head's query and key", async () => {
  expect((await workloadOf({ ...llama, model_type: "qwen3" })).entries).toEqual(
    expect.arrayContaining(
      [28, 14].map((rows) =>
        expect.objectContaining({ problem: expect.objectContaining({ rows, n: 128 }), count: 3 }),
      ),
    ),
  );
});

test.each([
  [{ model_type: "mistral" }, { 4: 7 }],
  [{ model_type: "mistral", sliding_window: null }, { 10: 7 }],
  [{ model_type: "gemma" }, { 10: 7 }],
  [{ model_type: "gemma3_text" }, { 4: 6, 10: 1 }],
  [{ model_type: "gemma3_text", layer_types: Array(7).fill("full_attention") }, { 10: 7 }],
  [
    { model_type: "qwen2", use_sliding_window: true, max_window_layers: 2 },
    { 4: 5, 10: 2 },
  ],
])("a decoding step of %j sees these keys: %j", async (changes, expected) => {
  const config = { ...llama, num_hidden_layers: 7, sliding_window: 4, ...changes };
  const { entries } = await workloadOf(config, { dims: ["tokens=1,batch=3,past=9"] });
  const found = entries.filter(({ problem }) => problem.op === "attention");
  expect(Object.fromEntries(found.map(({ problem, count }) => [problem.keys, count]))).toEqual(
    expected,
  );
  expect(found[0].problem).toMatchObject({ batch: 3, queries: 1, causal: false, window: 0 });
  expect(entries[1].problem).toMatchObject({ op: "gemm", n: 3 });
});

test("each device has its share, and no bias before a sum", async () => {
  expect(await calls(gpt2, { tp: 2 })).toEqual([
    "norm:rows=7,n=48,scale=true,bias=true @7",
    "gemm:m=72,n=7,k=48,bias=true @3",
    "attention:heads=2,queries=7,keys=7,headSize=12,causal=true,layout=packed,kvLayout=heads @3",
    "gemm:m=48,n=7,k=24 @3",
    "gemm:m=96,n=7,k=48,bias=true @3",
    "gemm:m=48,n=7,k=96 @3",
    "gemm:m=51,n=7,k=48,transA=T @1",
  ]);
});

test("a list is a pass for each item, and a range's samples share one", async () => {
  expect(await calls(gpt2, { dims: ["tokens=1,8"] }, "gemm:m=144")).toEqual([
    "gemm:m=144,n=1,k=48,bias=true @3",
    "gemm:m=144,n=8,k=48,bias=true @3",
  ]);
  const { entries, ranges } = await workloadOf(llama, { dims: ["tokens=1..8192"] });
  const heads = entries.filter(({ problem }) => problem.m === 101);
  expect([heads[0].problem.n, heads.at(-1).problem.n]).toEqual([1, 8192]);
  expect(heads.reduce((sum, { count }) => sum + count, 0)).toBeCloseTo(1);
  expect(ranges[0].sample(() => 1).at(-1)).toMatchObject({ m: 101, n: 8192 });
});

test("the saved class decides the head", async () => {
  const saved = (name: string) => ({ ...bert, architectures: [name] });
  expect(await calls(saved("BertForMaskedLM"), {}, "gemm:m=101")).toEqual([
    "gemm:m=101,n=7,k=48,transA=T,bias=true @1",
  ]);
  expect(await calls({ ...llama, architectures: ["LlamaModel"] })).not.toContain(logits);
  expect((await workloadOf(saved("BertForTokenClassification"))).skipped).toMatchObject([
    { reason: 'the head of "BertForTokenClassification" is not modelled' },
  ]);
});

test("a model with vision gives its language model, in the outer config's type", async () => {
  const text_config = { ...llama, model_type: "gemma3_text", architectures: null };
  const outer = { model_type: "gemma3", torch_dtype: "bfloat16", vision_config: {} };
  const config = { ...outer, text_config, architectures: ["Gemma3ForConditionalGeneration"] };
  expect(await calls(config)).toEqual(await calls({ ...text_config, dtype: "bfloat16" }));
  expect(await calls(config)).toContain("gemm:m=101,n=7,k=48,type=bf16,transA=T @1");
  expect((await workloadOf(config)).skipped[0].reason).toContain("vision");
});

test("a config may be gzipped UTF-16", async () => {
  const bytes = gzipSync(Buffer.from(`\ufeff${JSON.stringify(llama, null, 2)}\r\n`, "utf16le"));
  const options = { dims: ["tokens=7"], schemas: builtInSchemas };
  expect((await read(bytes, options)).entries).toEqual((await workloadOf(llama)).entries);
});

test("quantised weights and too long a sequence are warned of", async () => {
  const warnings = [];
  const config = { ...bert, quantization_config: { bits: 4 } };
  await workloadOf(config, { dims: ["tokens=513"], warn: (message) => warnings.push(message) });
  expect(warnings).toEqual([
    expect.stringContaining("512 tokens in a sequence, not 513"),
    expect.stringContaining("quantization_config is passed over"),
  ]);
});

test.each([
  [[128, 128], "block"],
  [null, "tensor"],
])("an fp8 checkpoint's layers multiply in fp8, with blocks of %j", async (block, scales) => {
  const quantization_config = { quant_method: "fp8", weight_block_size: block };
  const warn = (message: string) => expect.unreachable(message);
  const found = await calls({ ...llama, dtype: "bfloat16", quantization_config }, { warn }, "gemm");
  expect(found.slice(-2)).toEqual([
    `gemm:m=48,n=7,k=80,type=f8,typeC=bf16,transA=T,scales=${scales} @3`,
    "gemm:m=101,n=7,k=48,type=bf16,transA=T @1",
  ]);
});

test.each([
  [{ model_type: "t5" }, {}, 'file: the model_type "t5" is none of llama, mistral'],
  [{ model_type: "constructor" }, {}, '"constructor" is none of'],
  [{ model_type: undefined }, {}, "model_type is missing"],
  [{ model_type: "mixtral", num_local_experts: 8 }, {}, '"mixtral" is a mixture of experts'],
  [{ num_experts: 8 }, {}, "mixture of experts (num_experts is 8)"],
  [{ add_cross_attention: true }, {}, "add_cross_attention is not modelled"],
  [{ model_type: "bert", is_decoder: true }, {}, "is_decoder is not modelled"],
  [{ model_type: "gpt2" }, {}, "n_embd is missing"],
  [
    { hidden_size: "48" },
    {},
    'hidden_size must be a whole number from 1 to 2^31, not the text "48"',
  ],
  [{ hidden_size: 50 }, {}, "num_attention_heads (4) does not divide hidden_size, which is 50"],
  [{ num_hidden_layers: 1e9 }, {}, "may have 10000 layers"],
  [{ dtype: "int8" }, {}, 'dtype must be float32, float16 or bfloat16, not "int8"'],
  [{}, { tp: 3 }, "--tp 3 does not divide num_attention_heads, which is 4"],
  [{}, { tp: 4 }, "--tp 4 does not divide num_key_value_heads, which is 2"],
  [{ intermediate_size: 81 }, { tp: 2 }, "--tp 2 does not divide intermediate_size"],
  [{}, { tp: 0 }, "tp must be a whole number"],
  [{}, { dims: [] }, "tokens must be bound, as in --tokens"],
  [{}, { dims: ["tokens=0"] }, 'tokens must be a whole number from 1 to 2^31, not "0"'],
  [{}, { dims: ["tokens=4k"] }, 'not "4k"'],
  [{}, { dims: ["tokens=1,seq=2"] }, '"seq" is not a symbol; the symbols are tokens, batch, past'],
])("%j with %j is refused", async (changes, options, message) => {
  await expect(workloadOf({ ...llama, ...changes }, options)).rejects.toThrow(message);
});

test("damaged JSON, and --tp without a config, are refused", async () => {
  await expect(read('{"model_type": "llama", "hid')).rejects.toThrow("file: the JSON is damaged");
  await expect(read("m,n,k\n1,2,3\n", { tp: 2 })).rejects.toThrow("no input is one");
});
