import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** What `scripts/references` wrote. */
const root = process.env.KERNELPICK_REFERENCES ?? "";

/** For `skipIf`. Never true in CI, where absent references have to fail. */
export const lacksReferences = (path) => !(root && existsSync(join(root, path))) && !process.env.CI;

const arrays = {
  float32: Float32Array,
  float16: Uint16Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

const decoded = (text) => new Uint8Array(Buffer.from(text, "base64"));

const tensorsOf = (stored) =>
  Object.fromEntries(
    Object.entries(stored).map(([name, { type, dims, data }]) => [
      name,
      { type, dims, data: new arrays[type](decoded(data).buffer) },
    ]),
  );

export function readCases(path) {
  const lines = readFileSync(join(root, path), "utf8").trimEnd().split("\n");
  return lines.map((line) => {
    const { name, model, file, runs } = JSON.parse(line);
    return {
      name,
      model: file ? readFileSync(file) : decoded(model),
      runs: runs.map((run) => ({ inputs: tensorsOf(run.inputs), outputs: tensorsOf(run.outputs) })),
    };
  });
}

export const modelNames = () =>
  lacksReferences("models")
    ? []
    : readdirSync(join(root, "models")).flatMap((file) => file.match(/^(.*)\.jsonl$/)?.[1] ?? []);

function fromHalf(bits) {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

export const numbersOf = ({ type, data }) =>
  Array.from(data, type === "float16" ? fromHalf : Number);

/** How a tensor differs from the expected one, by onnx's own tolerances; undefined if it does not. */
export function difference(actual, expected) {
  if (actual.type !== expected.type) return `type ${actual.type}, not ${expected.type}`;
  if (`${actual.dims}` !== `${expected.dims}`)
    return `dims [${actual.dims}], not [${expected.dims}]`;
  const [found, wanted] = [numbersOf(actual), numbersOf(expected)];
  const [relative, absolute] = { float32: [1e-3, 1e-4], float16: [1e-2, 1e-2] }[expected.type] ?? [
    0, 0,
  ];
  const at = wanted.findIndex(
    (value, index) =>
      !Object.is(value, found[index]) &&
      !(
        Number.isFinite(value) &&
        Math.abs(value - found[index]) <= absolute + relative * Math.abs(value)
      ),
  );
  return at < 0 ? undefined : `element ${at} is ${found[at]}, not ${wanted[at]}`;
}

export function relativeError(found, wanted) {
  let [error, size] = [0, 0];
  for (const [index, value] of wanted.entries()) {
    error += (value - found[index]) ** 2;
    size += value ** 2;
  }
  return error === 0 ? 0 : Math.sqrt(error / size);
}
