// Just enough of a protobuf writer to make ONNX files. A message is a list of [field, value].

function varint(value) {
  const bytes = [];
  for (let rest = BigInt.asUintN(64, BigInt(value)); ; rest >>= 7n) {
    if (rest < 128n) return Buffer.from([...bytes, Number(rest)]);
    bytes.push(Number(rest & 127n) | 128);
  }
}

export function encode(message) {
  return Buffer.concat(
    message.flatMap(([field, value]) => {
      if (typeof value === "number") return [varint(field * 8), varint(value)];
      const bytes = Array.isArray(value) ? encode(value) : Buffer.from(value);
      return [varint(field * 8 + 2), varint(bytes.length), bytes];
    }),
  );
}

const repeated = (field, values) => values.map((value) => [field, value]);

const named = (name, ...fields) => [[1, name], ...fields];

export function input(name, dataType, shape) {
  const dimensions = shape.map((extent) => [[typeof extent === "number" ? 1 : 2, extent]]);
  const tensorType = [
    [1, dataType],
    [2, repeated(1, dimensions)],
  ];
  return [11, named(name, [2, [[1, tensorType]]])];
}

export const attribute = (name, value) => [
  5,
  named(name, [typeof value === "string" ? 4 : 3, value]),
];

export const initializer = (name, dataType, shape, ...data) => [
  5,
  [...repeated(1, shape), [2, dataType], [8, name], ...data],
];

export const storedIn = (file, offset = 0) => [
  ...Object.entries({ location: file, offset: `${offset}` }).map(([key, value]) => [
    13,
    named(key, [2, value]),
  ]),
  [14, 1],
];

export const int64Bytes = (...values) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);

export const nodeFields = (operator, inputs, outputs, ...more) => [
  ...repeated(1, inputs),
  ...repeated(2, outputs),
  [4, operator],
  ...more,
];

export const graphNode = (...parts) => [1, nodeFields(...parts)];

export const modelFile = (graph, ...more) => encode([[1, 10], [7, graph], [8, [[2, 21]]], ...more]);
