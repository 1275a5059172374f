/** The standard normal quantile, within 0.003 (Abramowitz and Stegun, 26.2.22). */
function quantile(probability: number): number {
  const t = Math.sqrt(-2 * Math.log(Math.min(probability, 1 - probability)));
  const z = t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
  return probability < 0.5 ? -z : z;
}

/**
 * A cost's rank among sorted costs, as a standard normal score that is highest for the cheapest.
 * Times span orders of magnitude and failures have none, but their ranks are always well behaved.
 */
export function normalScore(cost: number, sorted: ArrayLike<number>): number {
  // Equal costs share the middle of their ranks.
  const rank =
    (countWhile(sorted, (other) => other < cost) + countWhile(sorted, (other) => other <= cost)) /
    2;
  return -quantile(Math.min(Math.max(rank, 0.5), sorted.length - 0.5) / sorted.length);
}

function countWhile(sorted: ArrayLike<number>, test: (value: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle] as number)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The mean of max(0, x) for a normal x. */
export function expectedGain(mean: number, deviation: number): number {
  const z = Math.abs(mean) / deviation;
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  // Within 1.5% of 1 - z * tail(z) / density, and free of that difference's cancellation far out.
  const share = 1 / (1 + 1.2533 * z * Math.exp(-0.29 * z) + z * z);
  return Math.max(mean, 0) + deviation * density * share;
}
