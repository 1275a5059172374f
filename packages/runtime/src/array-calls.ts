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
  /** Oldest first. */
  readonly #awaited = new Set<Mirror>();
  #last: Promise<unknown> | undefined;

  constructor(backend: Backend, workspace: Workspace) {
    this.#backend = backend;
    this.#workspace = workspace;
  }

  /** Queues the whole round trip before it waits, so that the next call may reuse the slots. */
  async run({ plan, homes }: Job): Promise<Choice> {
    const [{ device }, workspace] = [this.#backend, this.#workspace];
    const arrays = homes.flatMap(({ place, host }) =>
      host ? { place, ...host, range: workspace.range(standInFor(place)) } : [],
    );
    const patches = arrays.flatMap((array) => (array.place.isLive ? this.#upload(array) : []));
    const running = device.run([...patches, ...plan.commands(homes, workspace)]);
    const outputs = arrays.filter(({ place }) => place.access !== "read");
    const kept = outputs.flatMap((output) => this.#keep(output) ?? []);
    const reading = Promise.all([running, ...outputs.map(({ range }) => device.read(range))]);

    const arrival = Promise.allSettled([this.#last, reading]).then(async () => {
      try {
        const [, ...results] = await reading;
        for (const [at, result] of results.entries()) outputs[at]?.view.set(new Uint8Array(result));
      } finally {
        for (const mirror of kept) if (this.#awaited.delete(mirror)) mirror.range.buffer.dispose();
      }
    });
    this.#last = arrival;
    await arrival;
    const named = outputs.map(({ place, array }) => [place.label, array]);
    return { ...plan.choice, ...Object.fromEntries(named) };
  }

  /** Gives the commands that bring the uploaded bytes up to date. */
  #upload(target: Mirror): Command[] {
    const { device, immediate } = this.#backend;
    device.write(target.range, target.view);
    return [...this.#awaited].flatMap((source) => {
      const [one, other] = [source.view, target.view];
      const start = Math.max(one.byteOffset, other.byteOffset);
      const bytes = Math.min(one.byteOffset + one.length, other.byteOffset + other.length) - start;
      if (!immediate || one.buffer !== other.buffer || bytes <= 0) return [];
      const shared = ({ view, range }: Mirror): BufferRange => ({
        ...range,
        offset: start - view.byteOffset,
        bytes,
      });
      this.#workspace.stockNow({ sources: [moverSource], slots: [] }, immediate);
      return moves(this.#workspace.program(moverSource), shared(source), shared(target));
    });
  }

  #keep({ view, range }: Mirror): Mirror | undefined {
    const { device, immediate } = this.#backend;
    if (!immediate) return undefined;
    const bytes = 4 * Math.ceil(range.bytes / 4);
    const mirror = { view, range: { buffer: immediate.allocate(bytes), offset: 0, bytes } };
    device.copy({ ...range, bytes }, mirror.range);
    this.#awaited.add(mirror);
    return mirror;
  }
}
