// Transforms in float64 on the host, for references and tables. Complex values are interleaved.
// They share nothing with the kernels' butterflies, so that one fault cannot hide in both.

/** Writes e^(−2πi · turns) as point `index`. */
export function setRoot(points: Float64Array, index: number, turns: number): void {
  const angle = -2 * Math.PI * (turns - Math.round(turns));
  points[2 * index] = Math.cos(angle);
  points[2 * index + 1] = Math.sin(angle);
}

/** e^(−2πi · k / period) for k below `count`. */
export function roots(period: number, count: number): Float64Array {
  const points = new Float64Array(2 * count);
  for (let k = 0; k < count; k++) setRoot(points, k, k / period);
  return points;
}

/** e^(−πi · k² / length) for k below `length`. */
export function chirp(length: number): Float64Array {
  const points = new Float64Array(2 * length);
  // The square is kept reduced, since k² itself can pass 2^53.
  for (let k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
    setRoot(points, k, square / (2 * length));
  }
  return points;
}

/** What multiplies a spectrum of `padded` points to convolve it with the conjugate chirp. */
export function chirpFilter(length: number, padded: number): Float64Array {
  const taps = chirp(length);
  const wrapped = new Float64Array(2 * padded);
  for (let k = 0; k < length; k++) {
    for (const at of [k, (padded - k) % padded]) {
      wrapped[2 * at] = (taps[2 * k] as number) / padded;
      wrapped[2 * at + 1] = -(taps[2 * k + 1] as number) / padded;
    }
  }
  return forwardTransform(padded)(wrapped);
}

/** Exchanges real and imaginary parts, which turns a forward transform into an inverse one. */
export function swapped(points: Float64Array): Float64Array {
  return points.map((_, index) => points[index ^ 1] as number);
}

/** Prepares the forward transform of one length. */
export function forwardTransform(length: number): (signal: Float64Array) => Float64Array {
  const powerOfTwo = (least: number): number => 2 ** Math.ceil(Math.log2(least));
  if (powerOfTwo(length) === length) {
    const twiddles = roots(length, length >> 1);
    return (signal) => radixTwo(signal, twiddles);
  }
  const padded = powerOfTwo(2 * length - 1);
  const transform = forwardTransform(padded);
  const taps = chirp(length);
  const filter = chirpFilter(length, padded);
  return (signal) => {
    const spectrum = multiplied(transform(multiplied(signal, taps, padded)), filter, padded);
    return multiplied(swapped(transform(swapped(spectrum))), taps, length);
  };
}

/** The products of `points` and `factors`, followed by zeros up to `length`. */
function multiplied(points: Float64Array, factors: Float64Array, length: number): Float64Array {
  const products = new Float64Array(2 * length);
  for (let at = 0; at < factors.length; at += 2) {
    const re = points[at] as number;
    const im = points[at + 1] as number;
    products[at] = re * (factors[at] as number) - im * (factors[at + 1] as number);
    products[at + 1] = re * (factors[at + 1] as number) + im * (factors[at] as number);
  }
  return products;
}

/** Decimation in frequency, which sorts itself by alternating between two arrays. */
function radixTwo(signal: Float64Array, twiddles: Float64Array): Float64Array {
  const half = signal.length / 2;
  let from = signal.slice();
  let to = new Float64Array(signal.length);
  for (let run = 2; run <= half; run *= 2, [from, to] = [to, from]) {
    for (let start = 0; start < half; start += run) {
      const cos = twiddles[start] as number;
      const sin = twiddles[start + 1] as number;
      for (let at = start; at < start + run; at += 2) {
        const re = (from[at] as number) - (from[at + half] as number);
        const im = (from[at + 1] as number) - (from[at + half + 1] as number);
        to[start + at] = (from[at] as number) + (from[at + half] as number);
        to[start + at + 1] = (from[at + 1] as number) + (from[at + half + 1] as number);
        to[start + at + run] = re * cos - im * sin;
        to[start + at + run + 1] = re * sin + im * cos;
      }
    }
  }
  return from;
}
