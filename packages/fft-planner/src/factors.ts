/** The product of some numbers; 1 for none. */
export function product(factors: readonly number[]): number {
  return factors.reduce((total, factor) => total * factor, 1);
}

/** The prime factors in rising order, with repeats. */
export function primeFactors(value: number): number[] {
  const primes: number[] = [];
  let rest = value;
  for (let prime = 2; prime * prime <= rest; prime++) {
    for (; rest % prime === 0; rest /= prime) primes.push(prime);
  }
  return rest > 1 ? [...primes, rest] : primes;
}

/** Whether no prime factor exceeds `largestPrime`. */
export function isSmooth(value: number, largestPrime: number): boolean {
  let rest = value;
  for (let factor = 2; factor <= largestPrime; factor++) {
    while (rest % factor === 0) rest /= factor;
  }
  return rest === 1;
}

/** The divisors from 2 to `limit`, rising. */
export function divisorsUpTo(value: number, limit: number): number[] {
  const divisors: number[] = [];
  for (let divisor = 2; divisor <= Math.min(limit, value); divisor++) {
    if (value % divisor === 0) divisors.push(divisor);
  }
  return divisors;
}

/** Every way to write `value` as `count` factors of at most `largest`, each in falling order. */
export function factorisations(value: number, count: number, largest: number): number[][] {
  if (count === 1) return value <= largest ? [[value]] : [];
  return divisorsUpTo(value, Math.min(largest, value / 2))
    .filter((first) => first ** count >= value)
    .flatMap((first) =>
      factorisations(value / first, count - 1, first).map((rest) => [first, ...rest]),
    );
}

/** The `count` items of least score, best first. Ties keep their order. */
export function best<Item>(
  items: readonly Item[],
  count: number,
  score: (item: Item) => number,
): Item[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ item }) => item);
}
