import { DeviceError } from "../device-error.js";
import { spins, words } from "./worker-source.js";
import { startWorker, type WorkerHandle } from "./workers.js";

/** A call of one of a program's exports. */
export interface ThreadCall {
  /** The export's number in the pool. */
  readonly number: number;
  readonly values: readonly (number | bigint)[];
  /** Makes the call on this thread. */
  run(): void;
}

const taskNumbers = 2 ** 16;

/**
 * Workers that share a device's memory, and help the calling thread with the parts of a kernel.
 * Whoever is free takes the next part, so a worker that is asleep or slow to start holds up nothing.
 */
export class ThreadPool {
  readonly #workers: readonly WorkerHandle[];
  readonly #control = new Int32Array(new SharedArrayBuffer(4 * words.count));
  readonly #tasks = new Float64Array(new SharedArrayBuffer(8 * taskNumbers));
  /** How many messages each worker has dealt with. */
  readonly #answered: number[];
  #waiting: { mail: number; resolve(): void; reject(error: DeviceError): void }[] = [];
  #fault: DeviceError | undefined;
  #functions = 0;
  /** A page's main thread may not sleep. */
  readonly #maySleep = typeof document === "undefined";

  constructor(workers: number) {
    this.#answered = Array(workers).fill(0);
    this.#workers = this.#answered.map((_, worker) =>
      startWorker({
        onMessage: (answered) => {
          this.#answered[worker] = answered;
          this.#settle();
        },
        onError: (cause) => {
          this.#fault ??= new DeviceError("device-lost", "a worker thread failed", { cause });
          this.#settle();
        },
      }),
    );
  }

  start(memory: WebAssembly.Memory): Promise<void> {
    return this.#ask({ memory, control: this.#control, tasks: this.#tasks });
  }

  /** Gives every worker a module, and resolves to the number of its first export. */
  async share(module: WebAssembly.Module, exports: number): Promise<number> {
    const first = this.#functions;
    this.#functions += exports;
    await this.#ask({ module, first });
    return first;
  }

  forget(numbers: readonly number[]): void {
    this.#post({ forget: numbers });
  }

  /** Readies parts that are independent of each other. They have all ended when the result returns. */
  prepare(parts: readonly (readonly ThreadCall[])[]): () => void {
    const runPart = (part: number): void => {
      for (const { run } of parts[part] ?? []) run();
    };
    const task = describeParts(parts);
    if (task) return () => this.#run(task, parts.length, runPart);
    return () => {
      for (const part of parts.keys()) runPart(part);
    };
  }

  dispose(): void {
    this.#post({ isLast: true });
  }

  #run(task: readonly number[], count: number, runPart: (part: number) => void): void {
    const control = this.#control;
    this.#tasks.set(task);
    Atomics.store(control, words.unfinished, count);
    Atomics.store(control, words.unclaimed, count);
    this.#wake();
    for (let left = count; left > 0; left = Atomics.load(control, words.unclaimed)) {
      if (Atomics.compareExchange(control, words.unclaimed, left, left - 1) !== left) continue;
      try {
        runPart(left - 1);
      } catch {
        Atomics.store(control, words.trapped, 1);
      }
      Atomics.sub(control, words.unfinished, 1);
    }
    for (let spin = 0, left = count; left > 0; spin++) {
      left = Atomics.load(control, words.unfinished);
      if (left > 0 && spin > spins && this.#maySleep) Atomics.wait(control, words.unfinished, left);
    }
    if (Atomics.exchange(control, words.trapped, 0)) throw new Error("a part of a kernel trapped");
  }

  #ask(message: object): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ mail: this.#post(message), resolve, reject });
      this.#settle();
    });
  }

  #post(message: object): number {
    // The count goes first, or a worker that has the message already would wait for another.
    const mail = Atomics.add(this.#control, words.mail, 1) + 1;
    for (const worker of this.#workers) worker.post(message);
    this.#wake();
    return mail;
  }

  #wake(): void {
    Atomics.add(this.#control, words.epoch, 1);
    Atomics.notify(this.#control, words.epoch);
  }

  #settle(): void {
    const answered = Math.min(...this.#answered);
    this.#waiting = this.#waiting.filter(({ mail, resolve, reject }) => {
      if (this.#fault) reject(this.#fault);
      else if (mail <= answered) resolve();
      return !this.#fault && mail > answered;
    });
    for (const worker of this.#workers) worker.hold(this.#waiting.length > 0);
  }
}

/** The numbers that tell workers what to call, unless there are too many, or any is an i64. */
function describeParts(parts: readonly (readonly ThreadCall[])[]): number[] | undefined {
  const task: (number | bigint)[] = parts.map(() => 0);
  for (const [part, calls] of parts.entries()) {
    task[part] = task.length;
    task.push(calls.length);
    for (const { number, values } of calls) task.push(number, values.length, ...values);
  }
  const fits = task.length <= taskNumbers;
  return fits && task.every((value) => typeof value === "number") ? task : undefined;
}
