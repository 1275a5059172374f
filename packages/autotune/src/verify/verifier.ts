import type { BufferRange, Device } from "@kernelpick/gpu-backend";
import { type Buffers, type Check, type Operand, roundTo, storageBytes } from "@kernelpick/kernels";
import type { Candidate } from "./candidate.js";
import { allocateGuarded, type GuardedBuffer } from "./guarded-buffer.js";
import { type Applier, type Comparison, type Probe, poison } from "./probe.js";
import type { Resources } from "./resources.js";

/** Whether a candidate is right. */
export interface Verdict {
  /** Relative L2 error on the first check; infinite if an output was not even finite. */
  readonly relativeError: number;
  /** What was wrong, if anything. */
  readonly fault?: string;
}

/** A buffer, and what was last written to it, unless a kernel may have changed it since. */
interface Slot {
  readonly memory: GuardedBuffer;
  holds?: { readonly writer: Applier<void>; readonly checksum: number };
}

/** One operand's part in one check. */
interface Part {
  readonly operand: Operand;
  readonly slot: Slot;
  readonly writer?: Applier<void>;
  readonly comparer?: Applier<Comparison>;
}

export function bytesOf({ type, length }: Operand): number {
  return length * storageBytes[type];
}

/** One problem's operands and expected results on a device, against which candidates are checked. */
export class Verifier {
  readonly #device: Device;
  readonly #probe: Probe;
  readonly #stages: { readonly name: string; readonly parts: readonly Part[] }[] = [];

  constructor(device: Device, probe: Probe) {
    this.#device = device;
    this.#probe = probe;
  }

  /** Allocates the operands and loads the checks, all of which `resources` then holds. */
  async load(
    operands: readonly Operand[],
    checks: readonly Check[],
    resources: Resources,
  ): Promise<void> {
    if (checks.length === 0) throw new Error("a problem needs at least one check");
    const bytes = operands.reduce((sum, operand) => sum + bytesOf(operand), 0);
    // Given room, each check keeps its own inputs, which then need writing only once.
    const roomy = checks.length * bytes < this.#device.info.memoryBytes / 4;
    const slots = new Map<Operand, Slot>();
    for (const check of checks) {
      const parts: Part[] = [];
      for (const operand of operands) {
        const kept = roomy && operand.access === "read" ? undefined : slots.get(operand);
        const slot = kept ?? { memory: await allocateGuarded(this.#device, bytesOf(operand)) };
        if (!kept) resources.hold(slot.memory.whole.buffer);
        slots.set(operand, slot);
        parts.push({ operand, slot, ...(await this.#loadPatterns(operand, check, resources)) });
      }
      this.#stages.push({ name: check.name, parts });
    }
  }

  /** Runs a candidate on each check until one fails. */
  async verify(candidate: Candidate): Promise<Verdict> {
    let relativeError: number | undefined;
    for (const { name, parts } of this.#stages) {
      await this.#reset(parts);
      const bound = buffersOf(parts, candidate.measuresBuffers ? "data" : "exposed");
      await this.#device.run(candidate.commands(bound));
      const verdict = await this.#inspect(parts, candidate);
      relativeError ??= verdict.relativeError;
      if (relativeError <= (candidate.allowedError ?? -1)) return { relativeError };
      if (verdict.fault) return { relativeError, fault: `on ${name}, ${verdict.fault}` };
    }
    return { relativeError: relativeError ?? 0 };
  }

  /** The operands as the first check sets them up, to be timed on. */
  async realisticOperands(): Promise<Buffers> {
    const parts = this.#stages[0]?.parts ?? [];
    await this.#reset(parts);
    return buffersOf(parts, "data");
  }

  async #loadPatterns(
    { name, type, access }: Operand,
    check: Check,
    resources: Resources,
  ): Promise<Pick<Part, "writer" | "comparer">> {
    const [input, output] = [check.inputs[name], check.outputs[name]];
    if ((access !== "write" && !input) || (access !== "read" && !output)) {
      throw new Error(`the check "${check.name}" leaves out the buffer "${name}"`);
    }
    const writer = input && resources.hold(await this.#probe.writer(type, input));
    if (!output) return { writer };
    const { tolerance = { absolute: 0, relative: 0 } } = output;
    const expected = output.tolerance
      ? output
      : { ...output, values: Float64Array.from(output.values).map((of) => roundTo(type, of)) };
    return {
      writer,
      comparer: resources.hold(await this.#probe.comparer(type, expected, tolerance)),
    };
  }

  async #reset(parts: readonly Part[]): Promise<void> {
    for (const { slot, writer, comparer } of parts) {
      if (writer && slot.holds?.writer === writer) continue;
      const { whole, data } = slot.memory;
      this.#device.fill(whole, poison);
      await writer?.apply(data);
      if (writer && !comparer) slot.holds = { writer, checksum: await this.#probe.checksum(whole) };
    }
  }

  async #inspect(parts: readonly Part[], { guards = [] }: Candidate): Promise<Verdict> {
    const faults: string[] = [];
    let relativeError = 0;
    for (const { operand, slot, comparer } of parts) {
      const comparison = await comparer?.apply(slot.memory.data);
      if (comparison) relativeError = Math.max(relativeError, relativeErrorOf(comparison));
      if (comparison?.example) faults.push(describeMismatches(operand.name, comparison));
      // Comparing poisons what it compares, so whatever is left was written out of place.
      if ((await this.#probe.checksum(slot.memory.whole)) !== (slot.holds?.checksum ?? 0)) {
        faults.push(`it wrote ${comparer ? "outside" : "to the input"} "${operand.name}"`);
        slot.holds = undefined;
      }
    }
    for (const [name, guard] of guards) {
      if ((await this.#probe.checksum(guard)) !== 0) faults.push(`it wrote outside "${name}"`);
    }
    return { relativeError, fault: faults.join("; ") || undefined };
  }
}

function buffersOf(parts: readonly Part[], extent: "data" | "exposed"): Buffers {
  const entries = parts.map(({ operand, slot }): [string, BufferRange] => [
    operand.name,
    slot.memory[extent],
  ]);
  return Object.fromEntries(entries);
}

function relativeErrorOf({ example, squaredError, squaredExpected }: Comparison): number {
  if (example && !Number.isFinite(example.actual)) return Number.POSITIVE_INFINITY;
  // An exact result stays exact when all that was expected is zero, or too large to square.
  return squaredError === 0 ? 0 : Math.sqrt(squaredError / (squaredExpected || 1)) || 0;
}

function describeMismatches(name: string, { mismatches, example }: Comparison): string {
  const count =
    mismatches === 1 ? `1 element of "${name}" is` : `${mismatches} elements of "${name}" are`;
  const actual = Number.isNaN(example?.actual) ? "NaN or unwritten" : example?.actual;
  return `${count} wrong: element ${example?.element} is ${actual}, not ${example?.expected}`;
}
