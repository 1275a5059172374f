/** Checks a kernel before its first use, if it counts on something that WGSL leaves open. */
import type { Device, DeviceBuffer } from "@kernelpick/gpu-backend";
import type { Family, Kernel } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { type Problem, ProblemError, schemaOf } from "@kernelpick/problem-key";

interface Chosen {
  readonly family: Family;
  readonly kernel: Kernel;
  readonly problem: Problem;
}

/** A check of this size takes milliseconds on the host. */
const checkedFlops = 2 ** 21;
const checkedBytes = 2 ** 19;
/** Halving keeps sizes at multiples of this, and so as aligned as the kernel needs them. */
const alignment = 32;

/** By the device as its caller knows it, since each session has a wrapper of its own. */
const verdicts = new WeakMap<object, Map<string, boolean>>();

/** Says whether a kernel may run on a device. Each is checked once, whichever session asks. */
export class Trust {
  /** The device, noting what checks allocate, since the verifier keeps some for its next use. */
  readonly #device: Device;
  readonly #allocated: DeviceBuffer[] = [];
  readonly #known: Map<string, boolean>;
  /** The verifier takes one kernel at a time. */
  #line: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(device: Device, origin: object) {
    const allocate = async (bytes: number): Promise<DeviceBuffer> => {
      const buffer = await device.allocate(bytes);
      this.#allocated.push(buffer);
      return buffer;
    };
    this.#device = new Proxy(device, {
      get(_, name: keyof Device): unknown {
        const member = name === "allocate" ? allocate : device[name];
        return typeof member === "function" ? member.bind(device) : member;
      },
    });
    this.#known = verdicts.get(origin) ?? new Map();
    verdicts.set(origin, this.#known);
  }

  readonly trusts = (chosen: Chosen): boolean | Promise<boolean> => {
    if (!needsCheck(chosen)) return true;
    const verdict = this.#line.then(() => this.#check(chosen));
    this.#line = verdict.catch(() => {});
    return verdict;
  };

  /** Waits for the check that is under way, and starts no other. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#line;
    for (const buffer of this.#allocated.splice(0)) buffer.dispose();
  }

  async #check(chosen: Chosen): Promise<boolean> {
    const { name } = chosen.kernel;
    const known = this.#known.get(name);
    if (known !== undefined || this.#isClosed) return known ?? false;
    const { verifyKernel } = await import("@kernelpick/autotune/verify");
    const problem = shrunk(this.#device, chosen);
    const { fault } = await verifyKernel(this.#device, { ...chosen, problem });
    if (fault) console.warn(`kernelpick does not use ${name} on this device: ${fault}`);
    this.#known.set(name, !fault);
    return !fault;
  }
}

function needsCheck({ kernel: { language, source }, problem }: Chosen): boolean {
  const usesSubgroups = /\benable\b[^;]*\bsubgroups\b/.test(source);
  // Weights are unpacked by an exact subtraction, which a compiler is free to regroup.
  const needsExactRounding = Number(problem.blockSize) > 0;
  return language === "wgsl" && (usesSubgroups || needsExactRounding);
}

/** Halves the largest size that can be, until the problem is small. */
function shrunk({ info: device }: Device, { family, kernel, problem }: Chosen): Problem {
  const halved = (from: Problem, size: string): Problem[] => {
    const half = alignment * Math.ceil(Number(from[size]) / 2 / alignment);
    try {
      const smaller = schemaOf(family).change(from, { [size]: half });
      const applies = !family.refusal(smaller) && holds(kernel.predicate, { ...smaller, device });
      return half < Number(from[size]) && applies ? [smaller] : [];
    } catch (error) {
      if (error instanceof ProblemError) return [];
      throw error;
    }
  };
  for (let current = problem; ; ) {
    const { flops, bytes } = family.work(current);
    if (flops <= checkedFlops && bytes <= checkedBytes) return current;
    const from = current;
    const sizes = family.sizes.toSorted((one, other) => Number(from[other]) - Number(from[one]));
    const [smaller] = sizes.flatMap((size) => halved(from, size));
    if (!smaller) return current;
    current = smaller;
  }
}
