import type { Plan, Sizes } from "@kernelpick/lowering";
import type { TensorType } from "@kernelpick/problem-key";

/** What runs plans and holds tensors, wherever they lie. */
export interface Machine<Held> {
  describe(tensor: Held): { readonly type: TensorType; readonly dims: readonly number[] };
  /** Every tensor that it gives is new, and the caller's to release. */
  run(
    plan: Plan,
    sizes: Sizes,
    inputs: ReadonlyMap<string, Held>,
  ): Promise<ReadonlyMap<string, Held>>;
  /** A tensor's elements, dense. */
  read(tensor: Held): Promise<Uint8Array>;
  make(type: TensorType, dims: readonly number[], bytes: Uint8Array): Held;
  release(tensor: Held): void;
  /** Hears of each operator that ran on the host. */
  onHost?(label: string, operator: string, millis: number): void;
}
