import { readFileSync } from "node:fs";
import { formatProblem } from "@kernelpick/problem-key";
import { coverage, readWorkload } from "@kernelpick/workloads";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";
import {
  attribute,
  graphNode,
  initializer,
  input,
  modelFile,
} from "../../shape-inference/test/encode.js";

const types = { f32: 1, u8: 2, i8: 3, i16: 5, f16: 10 };

/** A model of one node, with inputs such as `f16[2,n] _ 3`: a tensor, none, and a constant. */
function oneNode(operator, inputs, attributes = {}) {
  const words = inputs.split(" ");
  const declare = (word, index) => {
    const [, type, extents] = /(.*)\[(.*)\]/.exec(word) ?? [];
    if (!extents) return word === "_" ? [] : [initializer(`x${index}`, 7, [], [7, Number(word)])];
    const shape = extents.split(",").map((extent) => (/\d/.test(extent) ? Number(extent) : extent));
    return [input(`x${index}`, types[type || "f32"], shape)];
  };
  const settings = Object.entries(attributes).map(([name, value]) => attribute(name, value));
  const [, domain = "", name] = /(?:(.*)\.)?(.*)/.exec(operator);
  const names = words.map((word, index) => (word === "_" ? "" : `x${index}`));
  const node = graphNode(name, names, ["y"], [7, domain], ...settings);
  return { name: "one.onnx", content: modelFile([...words.flatMap(declare), node]) };
}

const listed = ({ entries }) =>
  entries.map(({ problem, count }) => formatProblem(problem) + (count === 1 ? "" : ` x${count}`));

const nBits = { K: 64, N: 32, bits: 4, block_size: 32 };

test.each([
  ["MatMul", "[2,3,8] [8,5]", {}, "gemm:m=5,n=6,k=8"],
  ["MatMul", "[2,3,8] [2,8,5]", {}, "gemm:m=5,n=3,k=8,batch=2"],
  ["MatMul", "[3,8] [2,8,5]", {}, "gemm:m=5,n=3,k=8,batch=2,strideB=0"],
  ["MatMul", "[2,4,3,8] [2,1,8,5]", {}, "gemm:m=5,n=12,k=8,batch=2"],
  ["MatMul", "f16[3,8] f16[8]", {}, "gemm:m=1,n=3,k=8,type=f16"],
  ["MatMul", "[0,8] [8,5]", {}, ""],
  ["Gemm", "[3,8] [5,8] [5]", { transB: 1 }, "gemm:m=5,n=3,k=8,transA=T,bias=true"],
  ["Gemm", "[8,3] [8,5] [3,5]", { transA: 1 }, "gemm:m=5,n=3,k=8,transB=T,beta=1"],
  [
    "Einsum",
    "[2,4,3,8] [2,4,5,8]",
    { equation: "bhqd,bhkd->bhqk" },
    "gemm:m=5,n=3,k=8,transA=T,batch=8",
  ],
  ["Einsum", "[2,3,8] [8,4,5]", { equation: "bsd,dhe->bshe" }, "gemm:m=20,n=6,k=8"],
  ["Einsum", "[3,8] [3,8]", { equation: "ij,ij->ij" }, ""],
  ["MatMulInteger", "u8[3,8] i8[8,5]", {}, "gemm:m=5,n=3,k=8,type=u8,typeA=i8,typeC=i32"],
  [
    "com.microsoft.MatMulNBits",
    "[2,3,64] u8[32,2,16] [32,2]",
    nBits,
    "gemm:m=32,n=6,k=64,typeA=q4,transA=T,blockSize=32",
  ],
  ["Conv", "[2,4,9,9] [6,2,3,3]", { group: 2 }, "gemm:m=3,n=98,k=18,transA=T,batch=2"],
  [
    "Attention",
    "[1,4,3,8] [1,2,7,8] [1,2,7,16]",
    {},
    "gemm:m=7,n=6,k=8,transA=T,batch=2; gemm:m=16,n=6,k=7,batch=2",
  ],
  [
    "LSTM",
    "[5,2,8] [2,24,8] [2,24,6]",
    { direction: "bidirectional" },
    "gemm:m=24,n=10,k=8,transA=T x2; gemm:m=24,n=2,k=6,transA=T x10",
  ],
  ["STFT", "[1,1000,1] 10 _ 100", {}, "fft:n=100,batch=91,kind=r2c"],
  ["DFT", "[3,5,2]", { onesided: 1, inverse: 1 }, "fft:n=8,batch=3,kind=c2r"],
  ["TopK", "[2,9,4] 3", { axis: 1, largest: 0 }, "topk:rows=2,n=9,k=3,inner=4,largest=false"],
])("%s gives its problems (%#)", async (operator, inputs, attributes, problems) => {
  const workload = await readWorkload([oneNode(operator, inputs, attributes)]);
  expect(listed(workload).join("; ")).toBe(problems);
});

test("a convolution is marked as an equivalent", async () => {
  const { entries } = await readWorkload([oneNode("Conv", "[1,4,3] [6,4,3]")]);
  expect(entries[0].note).toContain("convolution");
});

test.each([
  ["Softmax", "[3,8]", {}, "not a GEMM", 24],
  ["my.Magic", "[3,8]", {}, "my.Magic: the operator is unknown", undefined],
  ["MatMul", "i16[3,8] i16[8,5]", {}, "INT16", 240],
  [
    "com.microsoft.MatMulNBits",
    "[3,64] u8[32,2,16] [32,2]",
    { ...nBits, bits: 2 },
    "2-bit",
    12_288,
  ],
  ["com.microsoft.MatMulBnb4", "[3,64] u8[32,2,16] [32,2]", nBits, "NF4", 12_288],
])("%s is listed as skipped (%#)", async (operator, inputs, attributes, reason, flops) => {
  const { entries, skipped } = await readWorkload([oneNode(operator, inputs, attributes)]);
  expect(entries).toEqual([]);
  expect(skipped.map((skip) => [skip.source, skip.flops])).toEqual([["one.onnx: y", flops]]);
  expect(skipped[0].reason).toContain(reason);
});

describe("symbols", () => {
  const model = oneNode("MatMul", "[batch,seq,8] [8,width]");
  const read = (dims, cases = []) => readWorkload([model], { dims: ["width=5", ...dims], cases });
  const rows = ({ entries }) => entries.map(({ problem }) => problem.n);

  test("take every combination of their lists", async () => {
    expect(rows(await read(["batch=1,3", "seq=2,5"]))).toEqual([2, 5, 6, 15]);
  });

  test("can be tied", async () => {
    expect(rows(await read(["batch=1,3", "seq=max(batch,2)+1"]))).toEqual([3, 12]);
  });

  test("in a range are sampled, and share one call", async () => {
    const workload = await read(["batch=1", "seq=1..512"]);
    expect([rows(workload).at(0), rows(workload).at(-1)]).toEqual([1, 512]);
    expect(workload.entries.every((entry) => entry.sampled)).toBe(true);
    expect(workload.entries.reduce((sum, { count }) => sum + count, 0)).toBeCloseTo(1);
    expect(workload.ranges[0].sample(() => 0.5).map(({ n }) => n)).toEqual([22]);
  });

  test("of different cases are not crossed, and carry their weights", async () => {
    const { entries } = await read(["batch=1"], ["seq=1@200", "seq=4,8,batch=2"]);
    expect(entries.map((entry) => [entry.problem.n, entry.count, entry.case])).toEqual([
      [1, 200, "seq=1"],
      [8, 1, "seq=4,8,batch=2"],
      [16, 1, "seq=4,8,batch=2"],
    ]);
  });

  test("are shared by several models, each taking its own", async () => {
    const other = oneNode("DFT", "[frames,16,2]");
    const dims = ["batch=1,seq=2,width=5", "frames=3"];
    expect(listed(await readWorkload([model, other], { dims }))).toEqual([
      "gemm:m=5,n=2,k=8",
      "fft:n=16,batch=3",
    ]);
  });

  const many = Array.from({ length: 40 }, (_, index) => index + 1).join();

  test.each([
    [["batch=1"], "seq must be bound, as in --dim seq=1; the symbols are batch, seq, width"],
    [["batch=1", "sqe=1"], '"sqe" is not a symbol; seq must be bound'],
    [["batch=1", "seq=1", "sqe=1"], '"sqe" is not a symbol; the symbols are batch, seq, width'],
    [["batch=1", "seq=1", "seq=2"], "seq is bound twice"],
    [["batch=1", "seq=1,024"], "thousands separators"],
    [["batch=1", "seq="], "a value is missing"],
    [["batch=1", "seq"], "expected name=value"],
    [["batch=1", "seq=9..2"], "the smaller first"],
    [["batch=1", "seq=-2"], "whole number"],
    [["batch=1", "seq=1..9999999999"], "whole number"],
    [[`batch=${many}`, `seq=${many}`], "1600 combinations"],
    [[`batch=${many}`, "seq=1..8,9..16"], "1440 combinations"],
  ])("are checked (%#)", async (dims, complaint) => {
    const message = expect.stringContaining(complaint);
    await expect(read(dims)).rejects.toMatchObject({ badInput: true, message });
  });

  test("at which a model cannot run are an error, but in a range are rounded", async () => {
    const blocks = oneNode("SpaceToDepth", "[1,1,h,8]", { blocksize: 8 });
    await expect(readWorkload([blocks], { dims: ["h=12"] })).rejects.toThrow("at h=12: node");
    await expect(readWorkload([blocks], { dims: ["h=9..15"] })).rejects.toThrow("at h=9: node");
    expect((await readWorkload([blocks], { dims: ["h=9..999"] })).ranges).toHaveLength(1);
  });
});

describe.skipIf(lacksData)("real models", () => {
  const read = (name, dims = []) => {
    const content = readFileSync(dataPath("onnx/models", `${name}.onnx`));
    return readWorkload([{ name, content }], { dims });
  };
  const gemmFlops = (workload) => coverage(workload, ({ op }) => op === "gemm").coveredFlops;

  test("BERT base has the flops of its architecture", async () => {
    const [tokens, width] = [128, 768];
    const layer = 2 * tokens * (12 * width * width + 2 * tokens * width);
    const workload = await read("bert-base", ["batch_size=1", `sequence_length=${tokens}`]);
    expect(gemmFlops(workload)).toBe(12 * layer + 2 * width * width);
  });

  test("a network has the same flops however it was exported", async () => {
    const dims = ["batch_size=2,sequence_length=5,past_sequence_length=3,total_sequence_length=8"];
    const [plain, fused] = await Promise.all(
      ["vit-base", "vit-base-opset23"].map((name) => read(name, ["batch_size=2"])),
    );
    expect(gemmFlops(fused)).toBe(gemmFlops(plain));
    const llamas = ["tinyllama-kv", "tinyllama-genai-int4"].map((name) => read(name, dims));
    const [floats, quantised] = (await Promise.all(llamas)).map(gemmFlops);
    expect(quantised / floats).toBeCloseTo(1, 4);
  });

  test("a size that depends on data is skipped, not guessed", async () => {
    const { skipped } = await read("fasterrcnn-mobilenet", ["height=320,width=320"]);
    expect(skipped.map(({ reason }) => reason)).toContain(
      "Gemm: its size is not known until the model runs",
    );
  });
});
