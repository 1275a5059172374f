import type { BufferRange, Command } from "@kernelpick/gpu-backend";
import type { BoundKernel, Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type { Backend } from "../backend/backend.js";
import { moverSource, moves, widened } from "../backend/mover.js";
import type { Kernels } from "../operations/kernels.js";
import type { Choice } from "../runtime.js";
import type { Needs, Slot, Workspace } from "../workspace.js";
import type { Home } from "./homes.js";
import type { Place } from "./shape.js";

type Resources = Pick<Workspace, "program" | "range">;

interface Parts {
  readonly origin: { readonly family: Kernels; readonly kernel: Kernel; readonly problem: Problem };
  readonly choice: Choice;
  readonly source: string;
  readonly bound: BoundKernel;
  /** The kernel's constants, by the names that its launches use. */
  readonly tables: readonly (readonly [string, Slot])[];
  readonly arrays: readonly Place[];
  readonly copied: readonly Place[];
}

/** All that a call does, for any operands of one shape that lie alike. It holds none of them. */
export class Plan {
  readonly origin: Parts["origin"];
  readonly choice: Choice;
  readonly outcome: Promise<Choice>;
  readonly needs: Needs;
  /** The operands that are typed arrays. */
  readonly arrays: readonly Place[];
  readonly #backend: Backend;
  readonly #parts: Parts;
  /** The runtime's own buffers, by the names that the kernel's launches use. */
  readonly #slots: readonly (readonly [string, Slot])[];

  constructor(backend: Backend, parts: Parts) {
    const { choice, source, bound, tables, arrays, copied } = parts;
    this.origin = parts.origin;
    this.choice = choice;
    this.outcome = Promise.resolve(choice);
    this.arrays = arrays;
    this.#backend = backend;
    this.#parts = parts;

    const scratch = bound.scratch.map(({ name, bytes, zeroed }, position): [string, Slot] => [
      name,
      { name: `${zeroed ? "zeroed" : "scratch"} ${position}`, bytes, zeroed },
    ]);
    const standIns = [...arrays, ...copied].map((place): [string, Slot] => [
      place.name,
      standInFor(place),
    ]);
    this.#slots = [...scratch, ...tables, ...standIns];
    const needsMover = (!backend.copy && copied.length > 0) || backend.immediate;
    const sources = needsMover ? [source, moverSource] : [source];
    this.needs = { sources, slots: this.#slots.map(([, slot]) => slot) };
  }

  commands(homes: readonly Home[], workspace: Resources): Command[] {
    const { source, bound, copied } = this.#parts;
    const buffers: Record<string, BufferRange> = {};
    const [before, after]: [Command[], Command[]] = [[], []];
    for (const { place, range } of homes) {
      if (!range) continue;
      buffers[place.name] = this.#isWebGpu ? widened(range) : range;
      if (!copied.includes(place)) continue;
      const standIn = workspace.range(standInFor(place));
      if (place.isLive) before.push(...this.#copy(range, standIn, workspace));
      if (place.access !== "read") after.push(...this.#copy(standIn, range, workspace));
    }
    for (const [name, slot] of this.#slots) buffers[name] = workspace.range(slot);
    return [...before, ...bound.dispatches(workspace.program(source), buffers), ...after];
  }

  get #isWebGpu(): boolean {
    return this.#backend.device.info.backend === "webgpu";
  }

  #copy(from: BufferRange, to: BufferRange, workspace: Resources): Command[] {
    const { copy } = this.#backend;
    return copy ? [copy(from, to)] : moves(workspace.program(moverSource), from, to);
  }
}

/** The buffer that a kernel uses in place of an array, or of an operand out of its reach. */
export function standInFor({ name, bytes }: Place): Slot {
  return { name: `operand ${name}`, bytes };
}
