/** WGSL leaves open how subgroups map to threads, so kernels that use them are checked first. */
import type { Device } from "@kernelpick/gpu-backend";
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
const verdicts = new WeakMap<object, Map<string, Promise<boolean>>>();

/** Makes the function that says whether a kernel may run on a device. */
export function trustOn(
  device: Device,
  origin: object,
): (of: Chosen) => boolean | Promise<boolean> {
  const known = verdicts.get(origin) ?? new Map<string, Promise<boolean>>();
  verdicts.set(origin, known);
  return (chosen) => {
    const { name, language, source } = chosen.kernel;
    if (language !== "wgsl" || !/\benable\b[^;]*\bsubgroups\b/.test(source)) return true;
    const verdict = known.get(name) ?? check(device, chosen);
    known.set(name, verdict);
    verdict.catch(() => known.delete(name));
    return verdict;
  };
}

async function check(device: Device, chosen: Chosen): Promise<boolean> {
  const { verifyKernel } = await import("@kernelpick/autotune/verify");
  const { fault } = await verifyKernel(device, { ...chosen, problem: shrunk(device, chosen) });
  if (fault) console.warn(`kernelpick does not use ${chosen.kernel.name} on this device: ${fault}`);
  return !fault;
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
