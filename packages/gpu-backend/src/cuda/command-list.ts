import type { BufferRange, Command, CommandList } from "../device.js";
import { readTargets } from "../read-targets.js";
import { type Driver, ignoringFaults } from "./driver.js";
import { instantiate } from "./graph.js";
import { addressOf } from "./memory.js";
import type { Handle } from "./native.js";

type Enqueue = (commands: readonly Command[]) => void;

/** Neighbouring commands, which are launched one by one unless they have a graph. */
interface Stretch {
  readonly commands: Command[];
  readonly isRepeated: boolean;
  graph?: Handle;
}

/**
 * A command list on CUDA. Making a graph costs more than launching its kernels, so only commands
 * that are submitted a second time go into one. Where a few change with each submission, as in
 * decoding, the stretches between them are graphs.
 */
export class GraphList implements CommandList {
  readonly #driver: Driver;
  readonly #stream: Handle;
  readonly #enqueue: Enqueue;
  #commands: readonly Command[] = [];
  #stretches: Stretch[] = [];
  #isSettled = true;

  constructor(driver: Driver, stream: Handle, enqueue: Enqueue) {
    this.#driver = driver;
    this.#stream = stream;
    this.#enqueue = enqueue;
  }

  set(commands: readonly Command[]): void {
    this.#commands = commands;
    this.#isSettled = false;
  }

  async submit(reads: readonly BufferRange[]): Promise<ArrayBuffer[]> {
    const [driver, stream] = [this.#driver, this.#stream];
    if (!this.#isSettled) this.#divide();
    for (const stretch of this.#stretches) {
      const enqueue = (): void => this.#enqueue(stretch.commands);
      if (stretch.isRepeated) stretch.graph ??= instantiate(driver, stream, enqueue);
      if (stretch.graph) driver.cuGraphLaunch(stretch.graph, stream);
      else enqueue();
    }
    const copies = readTargets(reads);
    for (const [at, range] of reads.entries()) {
      driver.cuMemcpyDtoHAsync_v2(copies[at], addressOf(range), range.bytes, stream);
    }
    driver.cuStreamSynchronize(stream);
    return copies.map(({ buffer }) => buffer);
  }

  dispose(): void {
    this.set([]);
    this.#divide();
  }

  /** Cuts the commands where new ones meet repeated ones, and keeps the graphs that still serve. */
  #divide(): void {
    const earlier = new Map(this.#stretches.map((stretch) => [stretch.commands[0], stretch]));
    const submitted = new Set(this.#stretches.flatMap(({ commands }) => commands));
    const stretches: Stretch[] = [];
    for (const command of this.#commands) {
      const [last, isRepeated] = [stretches.at(-1), submitted.has(command)];
      if (last?.isRepeated === isRepeated) last.commands.push(command);
      else stretches.push({ commands: [command], isRepeated });
    }
    for (const stretch of stretches) {
      const twin = earlier.get(stretch.commands[0]);
      if (!twin || !areSame(twin.commands, stretch.commands)) continue;
      stretch.graph = twin.graph;
      twin.graph = undefined;
    }
    for (const { graph } of this.#stretches) {
      if (graph) ignoringFaults(() => this.#driver.cuGraphExecDestroy(graph));
    }
    this.#stretches = stretches;
    this.#isSettled = stretches.every(({ isRepeated }) => isRepeated);
  }
}

function areSame(some: readonly Command[], others: readonly Command[]): boolean {
  return some.length === others.length && some.every((command, at) => command === others[at]);
}
