/** The words of the shared block through which a pool's threads are given work. */
export const words = {
  /** Changes whenever there is something new to look at. Idle threads wait on it. */
  epoch: 0,
  /** How many messages each worker has been sent. */
  mail: 16,
  /** How many parts no thread has taken yet. */
  unclaimed: 32,
  /** How many parts have not finished. */
  unfinished: 48,
  trapped: 64,
  count: 80,
} as const;

/** About a millisecond, which outlasts the gap between two kernels, since waking a thread is slow. */
export const spins = 100_000;

/**
 * A worker's program, for Node and for browsers. It is text, so that no bundler has to know of it.
 * `tasks` starts with the position of each part. A part is its number of calls, and for each call
 * the function's number, the number of its arguments, and those.
 */
export const workerSource: string = `
const port = typeof require === "function" ? require("node:worker_threads").parentPort : self;
const functions = new Map();
let memory, control, tasks, received = 0;

function runPart(part) {
  let at = tasks[part];
  for (let calls = tasks[at++]; calls > 0; calls--) {
    const entry = functions.get(tasks[at++]);
    const end = at + 1 + tasks[at];
    entry(...tasks.subarray(at + 1, end));
    at = end;
  }
}

function workUntilMail() {
  for (;;) {
    const epoch = Atomics.load(control, ${words.epoch});
    if (Atomics.load(control, ${words.mail}) > received) return;
    for (let left; (left = Atomics.load(control, ${words.unclaimed})) > 0; ) {
      if (Atomics.compareExchange(control, ${words.unclaimed}, left, left - 1) !== left) continue;
      try {
        runPart(left - 1);
      } catch {
        Atomics.store(control, ${words.trapped}, 1);
      }
      if (Atomics.sub(control, ${words.unfinished}, 1) === 1) Atomics.notify(control, ${words.unfinished});
    }
    for (let spin = 0; spin < ${spins} && Atomics.load(control, ${words.epoch}) === epoch; spin++);
    Atomics.wait(control, ${words.epoch}, epoch);
  }
}

port.onmessage = ({ data }) => {
  received++;
  if (data.memory) ({ memory, control, tasks } = data);
  if (data.module) {
    const { exports } = new WebAssembly.Instance(data.module, { device: { memory } });
    Object.values(exports).forEach((entry, at) => functions.set(data.first + at, entry));
  }
  for (const number of data.forget ?? []) functions.delete(number);
  if (data.isLast) return port.close();
  port.postMessage(received);
  workUntilMail();
};`;
