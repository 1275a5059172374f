import { decodeAs, encodeAs, type StorageType, seededRandom } from "@kernelpick/kernels";

/** Small integers, so that every sum is exact in every type. */
export function integers(length: number, seed = 1, reach = 2) {
  const random = seededRandom(seed);
  return Array.from({ length }, () => Math.floor(random() * (2 * reach + 1)) - reach);
}

export const encode = (type: string, values: ArrayLike<number>) =>
  encodeAs(type as StorageType, values) as Float32Array;
export const decode = (type: string, data: ArrayBufferView) =>
  Array.from(decodeAs(type as StorageType, data), (value) => value + 0);

type Product = Record<"m" | "n" | "k", number> &
  Partial<Record<`ld${"a" | "b" | "c"}` | `stride${"A" | "B" | "C"}`, number>> &
  Partial<Record<"batch" | "alpha" | "beta" | `offset${"A" | "B" | "C"}`, number>> & {
    transA?: boolean;
    transB?: boolean;
    bias?: number[];
    activate?: (value: number) => number;
  };

/** A row-major product by its definition. It returns all of `c`, gaps included. */
export function multiply(product: Product, a: number[], b: number[], c: number[] = []) {
  const { m, n, k, batch = 1, alpha = 1, beta = 0, transA, transB, bias } = product;
  const { lda = transA ? m : k, ldb = transB ? k : n, ldc = n } = product;
  const { strideA = lda * (transA ? k : m), strideB = ldb * (transB ? n : k) } = product;
  const { strideC = ldc * m, offsetA = 0, offsetB = 0, offsetC = 0 } = product;
  const { activate = (value: number) => value } = product;
  const result = [...c];
  for (let item = 0; item < batch; item++) {
    for (let row = 0; row < m; row++) {
      for (let column = 0; column < n; column++) {
        let sum = 0;
        for (let at = 0; at < k; at++) {
          sum +=
            a[offsetA + item * strideA + (transA ? at * lda + row : row * lda + at)] *
            b[offsetB + item * strideB + (transB ? column * ldb + at : at * ldb + column)];
        }
        const place = offsetC + item * strideC + row * ldc + column;
        const value = alpha * sum + (beta ? beta * c[place] : 0) + (bias?.[column] ?? 0);
        result[place] = activate(value) + 0;
      }
    }
  }
  return result;
}

/** The forward transform of interleaved complex values, by its definition. */
export function transform(signal: number[]) {
  const n = signal.length / 2;
  return Array.from({ length: n }, (_, bin) => {
    let [real, imaginary] = [0, 0];
    for (let at = 0; at < n; at++) {
      const angle = (-2 * Math.PI * bin * at) / n;
      real += signal[2 * at] * Math.cos(angle) - signal[2 * at + 1] * Math.sin(angle);
      imaginary += signal[2 * at] * Math.sin(angle) + signal[2 * at + 1] * Math.cos(angle);
    }
    return [real, imaginary];
  }).flat();
}

export function greatest(line: number[], k: number) {
  const indices = [...line.keys()].sort((one, other) => line[other] - line[one]).slice(0, k);
  return { values: indices.map((index) => line[index]), indices };
}

export const distance = (one: ArrayLike<number>, other: number[]) =>
  Math.max(...other.map((value, index) => Math.abs(value - one[index])));
