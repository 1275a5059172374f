import type { BufferRange, Command } from "@kernelpick/gpu-backend";
import type { Backend } from "./backend/backend.js";
import { moverSource, moves } from "./backend/mover.js";
import { standInFor } from "./plan/plan.js";
import type { Job } from "./plan/planner.js";
import type { Choice } from "./runtime.js";
import type { Workspace } from "./workspace.js";

/** Bytes of a caller's array, and where they lie on the device. */
interface Mirror {
  readonly view: Uint8Array;
  readonly range: BufferRange;
}

/**
 * Runs the calls that have typed arrays among their operands. On a `GPUDevice` no call waits for
 * another, so one may read an array that an earlier one has yet to write. Results therefore stay
 * on the device until they have arrived, and are laid over what is uploaded meanwhile.
 */
export class ArrayCalls {
  readonly #backend: Backend;
  readonly #workspace: Workspace;
  /** The results of each call that is under way, oldest first. */
  readonly #awaited = new Set<readonly Mirror[]>();
  #last: Promise<unknown> | undefined;

  constructor(backend: Backend, workspace: Workspace) {
    this.#backend = backend;
    this.#workspace = workspace;
  }

  /** Queues the whole round trip before it waits, so that the next call may reuse the slots. */
  async run({ plan, homes }: Job): Promise<Choice> {
    const [{ device, immediate }, workspace] = [this.#backend, this.#workspace];
    const arrays = homes.flatMap(({ place, host }) =>
      host ? { place, ...host, range: workspace.range(standInFor(place)) } : [],
    );
    const outputs = arrays.filter(({ place }) => place.access !== "read");
    const commands = arrays.flatMap((array) => (array.place.isLive ? this.#upload(array) : []));
    commands.push(...plan.commands(homes, workspace));
    const kept: Mirror[] = [];
    if (immediate) {
      for (const { view, range } of outputs) {
        const copy = { ...range, buffer: immediate.allocate(4 * Math.ceil(range.bytes / 4)) };
        commands.push(...this.#move(range, copy));
        kept.push({ view, range: copy });
      }
    }
    this.#awaited.add(kept);
    const reading = Promise.all([
      device.run(commands),
      ...outputs.map(({ range }) => device.read(range)),
    ]);

    this.#last = Promise.allSettled([this.#last, reading]).then(async () => {
      try {
        const [, ...results] = await reading;
        for (const [at, result] of results.entries()) outputs[at]?.view.set(new Uint8Array(result));
      } finally {
        this.#awaited.delete(kept);
        for (const { range } of kept) range.buffer.dispose();
      }
    });
    await this.#last;
    const named = outputs.map(({ place, array }) => [place.label, array]);
    return { ...plan.choice, ...Object.fromEntries(named) };
  }

  /** Gives the commands that bring the uploaded bytes up to date. */
  #upload(target: Mirror): Command[] {
    this.#backend.device.write(target.range, target.view);
    return [...this.#awaited].flat().flatMap((source) => {
      const [one, other] = [source.view, target.view];
      const start = Math.max(one.byteOffset, other.byteOffset);
      const bytes = Math.min(one.byteOffset + one.length, other.byteOffset + other.length) - start;
      if (one.buffer !== other.buffer || bytes <= 0) return [];
      const shared = ({ view, range }: Mirror): BufferRange => ({
        ...range,
        offset: start - view.byteOffset,
        bytes,
      });
      return this.#move(shared(source), shared(target));
    });
  }

  #move(from: BufferRange, to: BufferRange): Command[] {
    return moves(this.#workspace.program(moverSource), from, to);
  }
}
