import type { GemmProblem } from "@kernelpick/problem-key";

/** A key of MIOpenGEMM's kernel cache, column-major. Any `GemmProblem` is one. */
export interface MiopenGemmKey
  extends Pick<GemmProblem, "m" | "n" | "k" | "transA" | "transB" | "lda" | "ldb" | "ldc"> {
  /** Scratch memory, in elements; 0 if absent. */
  readonly workspace?: number;
  /** The device's name. */
  readonly device?: string;
  /** The pinned parameters, as text. */
  readonly constraints?: string;
}

/** Yes-or-no facts about a key, and residues. Each one that differs costs 0.2. */
function traits(key: MiopenGemmKey): (boolean | number)[] {
  const { m, n, k, workspace = 0 } = key;
  const paddedA = key.transA === "N" ? k * (m + 16) : m * (k + 16);
  const paddedB = key.transB === "N" ? n * (k + 16) : k * (n + 16);
  const both = paddedA + paddedB;
  return [
    ...[key.lda, key.ldb, key.ldc].flatMap((stride) => [
      ...[2, 4, 8].map((divisor) => stride % divisor === 0),
      ...[256, 512, 1024].map((large) => Math.min(stride % large, large - (stride % large)) % 4),
    ]),
    ...[paddedA, paddedB, both, 2 * both, 4 * both].map((needed) => needed < workspace),
  ];
}

/**
 * MIOpenGEMM's distance, faults included: it is asymmetric and can be negative when workspaces
 * differ, ignores precision, and charges almost nothing for another device. Other transposes are
 * `Number.MAX_VALUE` away, which a cache never answers with. Prefer {@link problemDistance}.
 *
 * @param query - The product that is looked up.
 * @param key - The product of a cache's entry.
 * @example
 * ```js
 * import { miopenGemmDistance } from "@kernelpick/kernel-cache-nearest";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const query = gemm({ m: 512, n: 64, k: 1024 });
 * const [near, far] = [2048, 8192].map((k) => gemm({ m: 512, n: 64, k }));
 * console.log(miopenGemmDistance(query, near) < miopenGemmDistance(query, far)); // → true
 * ```
 */
export function miopenGemmDistance(query: MiopenGemmKey, key: MiopenGemmKey): number {
  if (query.transA !== key.transA || query.transB !== key.transB) return Number.MAX_VALUE;
  const doublings = (field: "m" | "n" | "k" | "lda" | "ldb" | "ldc"): number =>
    Math.log2(query[field]) - Math.log2(key[field]);
  const [m, n, k] = [doublings("m"), doublings("n"), doublings("k")];
  const shape = Math.abs(k) + Math.abs(m - n) + Math.abs(m + n);
  const strides =
    Math.abs(doublings("lda")) + Math.abs(doublings("ldb")) + Math.abs(doublings("ldc"));
  const keyTraits = traits(key);
  const unlike = traits(query).filter((trait, index) => trait !== keyTraits[index]).length;
  const nudge = Math.log((query.workspace ?? 0) + 1.1) - Math.log((key.workspace ?? 0) + 1.1);
  return (
    shape +
    0.2 * (strides + unlike) +
    1e-5 * nudge +
    (query.device === key.device ? 0 : 1e-6) +
    (query.constraints === key.constraints ? 0 : 1)
  );
}
