import type { BufferRange, Command, Device } from "@kernelpick/gpu-backend";
import type { BoundKernel } from "@kernelpick/kernels";
import { moverSource, moves, widened } from "../backend/mover.js";
import type { Choice } from "../runtime.js";
import type { Needs, Slot, Workspace } from "../workspace.js";
import type { Place } from "./places.js";

interface Parts {
  readonly choice: Choice;
  readonly source: string;
  readonly bound: BoundKernel;
  /** The kernel's constants, by the names that its launches use. */
  readonly tables: readonly (readonly [string, Slot])[];
  readonly places: readonly Place[];
  readonly copied: ReadonlySet<Place>;
}

/** Everything that one call does, waiting only for its programs and buffers. */
export class Plan {
  readonly choice: Choice;
  readonly needs: Needs;
  /** The operands that are typed arrays. */
  readonly arrays: readonly Place[];
  readonly #device: Device;
  readonly #parts: Parts;
  /** The runtime's own buffers, by the names that the kernel's launches use. */
  readonly #slots: ReadonlyMap<string, Slot>;

  constructor(device: Device, parts: Parts) {
    const { source, bound, tables, places, copied } = parts;
    this.choice = parts.choice;
    this.arrays = places.filter(({ host }) => host);
    this.#device = device;
    this.#parts = parts;

    const scratch = bound.scratch.map(({ name, bytes, zeroed }, position): [string, Slot] => [
      name,
      { name: `${zeroed ? "zeroed" : "scratch"} ${position}`, bytes, zeroed },
    ]);
    const standIns = [...this.arrays, ...copied].map((place): [string, Slot] => [
      place.name,
      standInFor(place),
    ]);
    this.#slots = new Map([...scratch, ...tables, ...standIns]);
    const sources = this.#isWebGpu && copied.size > 0 ? [source, moverSource] : [source];
    this.needs = { sources, slots: [...this.#slots.values()] };
  }

  commands(workspace: Workspace): Command[] {
    const { source, bound, places, copied } = this.#parts;
    const buffers: Record<string, BufferRange> = {};
    for (const { name, range } of places) {
      if (range) buffers[name] = this.#isWebGpu ? widened(range) : range;
    }
    for (const [name, slot] of this.#slots) buffers[name] = workspace.range(slot);

    const [before, after]: [Command[], Command[]] = [[], []];
    for (const place of copied) {
      const [home, standIn] = [place.range as BufferRange, workspace.range(standInFor(place))];
      if (place.isLive) before.push(...this.#copy(home, standIn, workspace));
      if (place.access !== "read") after.push(...this.#copy(standIn, home, workspace));
    }
    return [...before, ...bound.dispatches(workspace.program(source), buffers), ...after];
  }

  /** Queues the whole round trip before it waits, so that the next call may reuse the slots. */
  async runOnArrays(workspace: Workspace): Promise<Choice> {
    const device = this.#device;
    for (const place of this.arrays) {
      const { host, isLive } = place;
      if (host && isLive) device.write(workspace.range(standInFor(place)), host.view);
    }
    const running = device.run(this.commands(workspace));
    const outputs = this.arrays.filter(({ access }) => access !== "read");
    const reading = outputs.map((place) => device.read(workspace.range(standInFor(place))));
    const [, ...results] = await Promise.all([running, ...reading]);
    for (const [position, result] of results.entries()) {
      outputs[position]?.host?.view.set(new Uint8Array(result));
    }
    const arrays = Object.fromEntries(outputs.map(({ label, host }) => [label, host?.array]));
    return { ...this.choice, ...arrays };
  }

  get #isWebGpu(): boolean {
    return this.#device.info.backend === "webgpu";
  }

  #copy(from: BufferRange, to: BufferRange, workspace: Workspace): Command[] {
    if (this.#isWebGpu) return moves(workspace.program(moverSource), from, to);
    return [{ enqueue: (): void => this.#device.copy(from, to) }];
  }
}

function standInFor({ name, bytes }: Place): Slot {
  return { name: `operand ${name}`, bytes };
}
