import type { BufferRange, Command, Device } from "@kernelpick/gpu-backend";
import {
  type LoadedPattern,
  type Probe,
  poison,
  type Step,
} from "@kernelpick/gpu-backend/instruments";
import type { Buffers, Check, Operand } from "@kernelpick/kernels";
import { roundTo } from "@kernelpick/kernels/core";
import type { Resources } from "../resources.js";
import type { Candidate } from "./candidate.js";
import { allocateGuarded, bytesOf, type GuardedBuffer } from "./guarded-buffer.js";
import { probeFor } from "./open-probe.js";
import { type Evidence, type Verdict, verdictOn } from "./verdict.js";

/** A buffer, and the input that was last written to it, while that is known to be intact. */
interface Slot {
  readonly memory: GuardedBuffer;
  holds?: { readonly writer: LoadedPattern; readonly checksum: Step };
}

/** One operand's part in one check. */
interface Part {
  readonly operand: Operand;
  readonly slot: Slot;
  readonly writer?: LoadedPattern;
  /** For an output: against its values, and then, if those are a sample, for being written. */
  readonly comparers: readonly LoadedPattern[];
}

interface LoadedCheck {
  readonly name: string;
  readonly parts: readonly Part[];
}

const exactly = { absolute: 0, relative: 0 };

/** One problem's operands and expected results on a device, against which candidates are checked. */
export class Verifier {
  readonly #device: Device;
  readonly #probe: Probe;
  readonly #checks: readonly [LoadedCheck, ...LoadedCheck[]];

  private constructor(device: Device, probe: Probe, checks: [LoadedCheck, ...LoadedCheck[]]) {
    this.#device = device;
    this.#probe = probe;
    this.#checks = checks;
  }

  /** Allocates the operands and loads the checks, all of which `resources` then holds. */
  static async open(
    device: Device,
    operands: readonly Operand[],
    checks: readonly Check[],
    resources: Resources,
  ): Promise<Verifier> {
    const probe = await probeFor(device);
    const bytes = operands.reduce((sum, operand) => sum + bytesOf(operand), 0);
    // Given room, each check keeps its own inputs, which then need writing only once.
    const roomy = checks.length * bytes < device.info.memoryBytes / 4;
    const slots = new Map<Operand, Slot>();
    const loaded: LoadedCheck[] = [];
    for (const check of checks) {
      const parts: Part[] = [];
      for (const operand of operands) {
        const kept = roomy && operand.access === "read" ? undefined : slots.get(operand);
        const slot = kept ?? { memory: await allocateGuarded(device, bytesOf(operand)) };
        if (!kept) resources.hold(slot.memory.whole.buffer);
        slots.set(operand, slot);
        parts.push({ operand, slot, ...(await loadPatterns(probe, operand, check, resources)) });
      }
      loaded.push({ name: check.name, parts });
    }
    const [first, ...rest] = loaded;
    if (!first) throw new Error("a problem needs at least one check");
    return new Verifier(device, probe, [first, ...rest]);
  }

  /** Runs a candidate on every check, with one wait for the device, and reports the first fault. */
  async verify(candidate: Candidate): Promise<Verdict> {
    const { allowedError } = candidate;
    let passed = false;
    try {
      const checks = this.#checks.slice(0, allowedError === undefined ? undefined : 1);
      const runs = checks.map((check) => this.#plan(check, candidate));
      await this.#probe.run(runs.map(({ work }) => work));
      const verdicts = runs.map(({ name, evidence }) => ({ name, ...verdictOn(evidence) }));
      const relativeError = verdicts[0]?.relativeError ?? 0;
      const failed = verdicts.find(({ fault }) => fault);
      passed = !failed;
      if (!failed || relativeError <= (allowedError ?? -1)) return { relativeError };
      const { name, fault, inconclusive } = failed;
      return {
        relativeError,
        fault: `on ${name}, ${fault}`,
        ...(inconclusive && { inconclusive }),
      };
    } finally {
      // A candidate that failed may have written to them.
      if (!passed) this.#forgetInputs();
    }
  }

  /** Judges outputs that were computed elsewhere, from the first check's inputs. */
  async compare(outputs: Readonly<Record<string, Uint8Array>>): Promise<Verdict> {
    const evidence = Object.entries(outputs).map(([name, bytes]): Evidence => {
      const part = this.#checks[0].parts.find(({ operand }) => operand.name === name);
      if (!part?.comparers.length) throw new Error(`the problem has no output "${name}"`);
      const { whole, data } = part.slot.memory;
      this.#device.fill(whole, poison);
      this.#device.write(data, bytes);
      return { name, comparisons: part.comparers.map((comparer) => comparer.over(data)) };
    });
    await this.#probe.run([evidence.flatMap(({ comparisons }) => comparisons)]);
    return verdictOn(evidence);
  }

  /** The operands as the first check sets them up, to be timed on. */
  async realisticOperands(): Promise<Buffers> {
    const [{ parts }] = this.#checks;
    await this.#probe.run([parts.flatMap((part) => this.#reset(part))]).catch((error: unknown) => {
      this.#forgetInputs();
      throw error;
    });
    return buffersOf(parts, "data");
  }

  #plan(
    { name, parts }: LoadedCheck,
    { commands, measuresBuffers, guards = [] }: Candidate,
  ): { name: string; work: (Step | Command)[]; evidence: Evidence[] } {
    const resets = parts.flatMap((part) => this.#reset(part));
    const evidence: Evidence[] = [
      ...parts.map(({ operand, slot: { memory, holds }, comparers }) => ({
        name: operand.name,
        comparisons: comparers.map((comparer) => comparer.over(memory.data)),
        before: holds?.checksum,
        after: this.#probe.checksum(memory.whole),
      })),
      ...guards.map(([name, zone]) => ({
        name,
        comparisons: [],
        after: this.#probe.checksum(zone),
      })),
    ];
    const work = [
      ...resets,
      ...commands(buffersOf(parts, measuresBuffers ? "data" : "exposed")),
      ...evidence.flatMap(({ comparisons, after }) => [...comparisons, ...(after ? [after] : [])]),
    ];
    return { name, work, evidence };
  }

  /** The steps that leave an operand as a check finds it. */
  #reset({ slot, writer, comparers }: Part): Step[] {
    if (writer && slot.holds?.writer === writer) return [];
    const { whole, data } = slot.memory;
    const steps = [this.#probe.poison(whole), ...(writer ? [writer.over(data)] : [])];
    if (!writer || comparers.length > 0) return steps;
    slot.holds = { writer, checksum: this.#probe.checksum(whole) };
    return [...steps, slot.holds.checksum];
  }

  #forgetInputs(): void {
    for (const { slot } of this.#checks.flatMap(({ parts }) => parts)) slot.holds = undefined;
  }
}

async function loadPatterns(
  probe: Probe,
  { name, type, access }: Operand,
  check: Check,
  resources: Resources,
): Promise<Pick<Part, "writer" | "comparers">> {
  const [input, output] = [check.inputs[name], check.outputs[name]];
  if ((access !== "write" && !input) || (access !== "read" && !output)) {
    throw new Error(`the check "${check.name}" leaves out the buffer "${name}"`);
  }
  const writer = input && resources.hold(await probe.writer(type, input));
  if (!output) return { writer, comparers: [] };

  const { tolerance, written, offset } = output;
  const expected = tolerance
    ? output
    : { ...output, values: Float64Array.from(output.values).map((of) => roundTo(type, of)) };
  const rule = { ...exactly, ...tolerance, kind: written ? "sample" : "whole" } as const;
  const comparers = [resources.hold(await probe.comparer(type, expected, rule))];
  if (written) {
    const axes = written.map((axis) => ({ ...axis, offsets: 0 }));
    const anything = { values: [0], axes, offset };
    comparers.push(
      resources.hold(await probe.comparer(type, anything, { ...exactly, kind: "written" })),
    );
  }
  return { writer, comparers };
}

function buffersOf(parts: readonly Part[], extent: "data" | "exposed"): Buffers {
  const entries = parts.map(({ operand, slot }): [string, BufferRange] => [
    operand.name,
    slot.memory[extent],
  ]);
  return Object.fromEntries(entries);
}
