// The calls that runtime.mjs times. A scenario gives, for each round, a step: a function that makes
// some calls on a runtime and into a pass, and returns their promises.
import { seededRandom } from "../packages/kernels/dist/index.js";

const storage = 0x80;
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

export function scenarios(device) {
  const floats = (length = 2 ** 14) => device.createBuffer({ size: 4 * length, usage: storage });
  return { ...oneKindOfCall(floats), decodeLoop: decodeLoop(floats) };
}

/** Steps of 200 products, each with weights of its own. */
function oneKindOfCall(floats) {
  const [a, c] = [floats(2 ** 19), floats()];
  const weights = range(200, () => floats());
  const random = seededRandom(1);
  const anyWeights = () => weights[Math.floor(random() * weights.length)];

  const plain = (runtime, encoder, b, n = 64, k = 64) =>
    runtime.matmul({ m: 1, n, k, a, b, c, encoder });
  const sliced = (runtime, encoder, b, offset = 4) =>
    runtime.matmul({
      m: 1,
      n: 16,
      k: 64,
      batch: 4,
      transB: true,
      ldb: 256,
      strideB: 64,
      alpha: 0.125,
      a: { data: a, offset },
      b: { data: b, offset: 8 },
      c: { data: c, offset: 12 },
      encoder,
    });
  const each = (buffers, call) => (runtime, pass) => buffers.map((b) => call(runtime, pass, b));
  const numbered = (call) => (round) => (runtime, pass) =>
    weights.map((b, index) => call(runtime, pass, b, round * weights.length + index));

  return {
    repeated: () => each(weights, plain),
    repeatedWithOffsetsAndStrides: () => each(weights, sliced),
    repeatedInAnyOrder: () => each(weights.map(anyWeights), sliced),
    newOffset: numbered((runtime, pass, b, call) => sliced(runtime, pass, b, 4 * call)),
    newBuffer: () =>
      each(
        weights.map(() => floats(64 * 64)),
        plain,
      ),
    newShape: numbered((runtime, pass, b, call) =>
      plain(runtime, pass, b, 1 + (call % 113), 1 + (call % 127)),
    ),
  };
}

/** A token of a 12-layer model, in 97 products. In each layer two write to a KV cache, and two read it. */
function decodeLoop(floats) {
  const [width, heads, head, capacity, words] = [768, 12, 64, 1024, 32000];
  const [x, query, mixed] = range(3, () => floats(width));
  const [hidden, scores, logits] = [4 * width, heads * capacity, words].map((size) => floats(size));
  const embedding = floats(words * width);
  const layers = range(12, () => ({
    squares: range(4, () => floats(width * width)),
    oblongs: range(2, () => floats(4 * width * width)),
    caches: range(2, () => floats(capacity * width)),
  }));

  return (position) => (runtime, encoder) => {
    const length = position + 1;
    const linear = (a, b, c, n = width, k = width) =>
      runtime.matmul({ m: 1, n, k, a, b, c, encoder });
    const attend = (a, b, c, n, k, transB) =>
      runtime.matmul({
        m: 1,
        n,
        k,
        batch: heads,
        transB,
        ldb: width,
        strideB: head,
        a,
        b,
        c,
        encoder,
      });
    const calls = [];
    for (const { squares, oblongs, caches } of layers) {
      const [keys, values] = caches;
      calls.push(
        linear(x, squares[0], query),
        linear(x, squares[1], { data: keys, offset: position * width }),
        linear(x, squares[2], { data: values, offset: position * width }),
        attend(query, keys, scores, length, head, true),
        attend(scores, values, mixed, head, length, false),
        linear(mixed, squares[3], x),
        linear(x, oblongs[0], hidden, 4 * width),
        linear(hidden, oblongs[1], x, width, 4 * width),
      );
    }
    calls.push(linear(x, embedding, logits, words));
    return calls;
  };
}
