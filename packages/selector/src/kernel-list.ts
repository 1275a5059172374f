import type { SelectorKernel } from "./selector.js";

/** Numbers kernels in the order in which they are first named. */
export class KernelList {
  readonly kernels: SelectorKernel[] = [];
  private readonly positions = new Map<string, number>();

  positionOf(kernel: SelectorKernel): number {
    const { follows, twins, ...bare } = kernel;
    const key = JSON.stringify(bare);
    const position = this.positions.get(key) ?? this.kernels.length;
    // A table's kernel is the same as a tree's, which also knows how to adapt.
    if (position === this.kernels.length || follows || twins) this.kernels[position] = kernel;
    this.positions.set(key, position);
    return position;
  }
}
