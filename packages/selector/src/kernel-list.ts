import type { SelectorKernel } from "./selector.js";

/** Numbers kernels in the order in which they are first named. */
export class KernelList {
  readonly kernels: SelectorKernel[] = [];
  private readonly positions = new Map<string, number>();

  positionOf(kernel: SelectorKernel): number {
    const key = JSON.stringify(kernel);
    const position = this.positions.get(key) ?? this.kernels.push(kernel) - 1;
    this.positions.set(key, position);
    return position;
  }
}
