import { code } from "../../../source-text.js";
import { numberArray, windowed } from "../../../toolkit/wgsl/arrays.js";
import { denseReader, type Reader } from "./readers.js";
import { type Signature, storageFor } from "./signature.js";

const weightsPerWord = 8;

/** A's reader. `words` is the length of a run of 4-bit weights, and must not pass a block's. */
export function readerOfA(signature: Signature, words: number = 1): Reader {
  const { blockSize } = signature;
  return blockSize ? quantisedReader(signature, blockSize, words) : denseReader(signature, "A");
}

/**
 * A position outside A reads the nearest weights inside, which saves a branch. They do no harm:
 * rows past m are never stored, and past k they meet B's zeros.
 */
function quantisedReader(signature: Signature, blockSize: number, words: number): Reader {
  const length = words * weightsPerWord;
  const element = words === 1 ? "u32" : `vec${words}u`;
  const weights = windowed(storageFor(signature, "A"), element);
  const { type, shaderF16 } = signature;
  const scales = numberArray({ buffer: "scales", type, shaderF16, vectors: false });
  const zeroPoints = signature.zeroPoints ? windowed({ buffer: "zeroPoints" }, "u32") : undefined;
  const findZero = zeroPoints
    ? code`
        // Each row's zero points are padded to a whole byte.
        let nibble = row * (blocks + blocks % 2) + block;
        let zero = f32(extractBits(zeroPoints[nibble / 8], 4 * (nibble % 8), 4));`
    : "let zero = 8.0;";
  const source = code`
    ${scales.source}

    fn loadA(index: u32) -> ${element} {
      ${weights.access("index", (place) => `return ${place};`)}
    }

    struct RunA { words: ${element}, scale: f32, zero: f32 }
    fn fetchA(outer: u32, depth: u32) -> RunA {
      let blocks = (problem.k + ${blockSize - 1}) / ${blockSize};
      let runs = blocks * ${blockSize / length};
      let row = min(outer, problem.m - 1);
      let run = min(depth / ${length}, runs - 1);
      let block = run / ${blockSize / length};
      ${findZero}
      return RunA(loadA(row * runs + run), decodeScales(loadScales(row * blocks + block)), zero);
    }

    // The weights in the low 16 bits. Each nibble stays where it is and gets an exponent that makes
    // it the last whole digit of a float, which is cheaper than shifting and converting it.
    fn dequantise(bits: u32, run: RunA) -> vec4f {
      const offsets = vec4f(0x800000, 0x80000, 0x8000, 0x800);
      let nibbles = vec4u(bits) & vec4u(0xf, 0xf0, 0xf00, 0xf000);
      return (bitcast<vec4f>(nibbles | bitcast<vec4u>(offsets)) - (offsets + run.zero)) * run.scale;
    }`;
  return {
    bindings: [...weights.bindings, ...scales.bindings, ...(zeroPoints?.bindings ?? [])],
    source,
    factor: "A",
    direction: "depth",
    length,
    quad(run: string, index: number): string {
      const word = words === 1 ? `${run}.words` : `${run}.words[${index >> 1}]`;
      return `dequantise(${word}${index % 2 ? " >> 16" : ""}, ${run})`;
    },
  };
}
