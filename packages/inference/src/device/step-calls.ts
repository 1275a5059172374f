import type { DeviceBuffer } from "@kernelpick/gpu-backend";
import { type Sizes, type Step, type Storage, sizeOf, stepSymbols } from "@kernelpick/lowering";
import type { Problem } from "@kernelpick/problem-key";
import type { RecordedCall } from "@kernelpick/runtime";
import { type BufferOf, hasWork, operandsOf, problemOf, storagesOf } from "./steps.js";

/** Tells whether any of some symbols has changed since the last run. */
export type Staleness = (symbols: readonly string[]) => boolean;

/** Steps that differ only in their storages, as a model's layers do. */
export interface Kind {
  /** The first of them. */
  readonly step: Step;
  readonly symbols: readonly string[];
}

interface SizedKind extends Kind {
  /** Its problem and offsets in the last run, unless it had no work. */
  sized?: { readonly problem: Problem; readonly offsets: readonly number[] };
  isChanged: boolean;
}

interface Entry {
  readonly step: Step;
  readonly kind: SizedKind;
  readonly storages: readonly Storage[];
  call?: RecordedCall;
}

/** The calls of a plan's steps. A call stays the same object for as long as nothing in it changes. */
export class StepCalls {
  readonly #kinds: readonly SizedKind[];
  readonly #entries: readonly Entry[];
  /** Where each storage lay in the last run. */
  readonly #buffers = new Map<Storage, DeviceBuffer | undefined>();
  #calls: readonly RecordedCall[] = [];

  constructor(steps: readonly Step[]) {
    const kinds = new Map<string, SizedKind>();
    this.#entries = steps.map((step) => {
      const offsets = Object.entries(step.operands).map(([name, { offset }]) => [name, offset]);
      const key = JSON.stringify([step.op, step.fields, step.elements, offsets]);
      const kind = kinds.get(key) ?? { step, symbols: stepSymbols(step), isChanged: true };
      kinds.set(key, kind);
      return { step, kind, storages: storagesOf(step) };
    });
    this.#kinds = [...kinds.values()];
  }

  get kinds(): readonly Kind[] {
    return this.#kinds;
  }

  labels(): Map<RecordedCall | undefined, string> {
    return new Map(this.#entries.map(({ call, step }) => [call, step.label]));
  }

  /** Has every call made afresh. */
  forget(): void {
    for (const kind of this.#kinds) kind.sized = undefined;
    for (const entry of this.#entries) entry.call = undefined;
    this.#calls = [];
  }

  /** `mayHaveMoved` holds every storage whose buffer may not be that of the last run. */
  update(
    sizes: Sizes,
    isStale: Staleness,
    mayHaveMoved: Iterable<Storage>,
    bufferOf: BufferOf,
  ): readonly RecordedCall[] {
    const moved = new Set<Storage>();
    for (const storage of mayHaveMoved) {
      if (this.#buffers.get(storage) !== bufferOf(storage)) moved.add(storage);
      this.#buffers.set(storage, bufferOf(storage));
    }
    for (const kind of this.#kinds) kind.isChanged = isStale(kind.symbols) && resize(kind, sizes);
    if (moved.size === 0 && !this.#kinds.some(({ isChanged }) => isChanged)) return this.#calls;

    const calls: RecordedCall[] = [];
    for (const entry of this.#entries) {
      const { step, kind, storages } = entry;
      if (kind.isChanged || (moved.size > 0 && storages.some((storage) => moved.has(storage)))) {
        entry.call = kind.sized && [kind.sized.problem, operandsOf(step, sizes, bufferOf)];
      }
      if (entry.call) calls.push(entry.call);
    }
    this.#calls = calls;
    return calls;
  }
}

/** Says whether the new sizes make any difference, which new values of its symbols need not. */
function resize(kind: SizedKind, sizes: Sizes): boolean {
  const { step, sized: earlier } = kind;
  if (!hasWork(step, sizes)) {
    kind.sized = undefined;
    return earlier !== undefined;
  }
  const problem = problemOf(step, sizes);
  const offsets = Object.values(step.operands).map(({ offset }) => sizeOf(offset, sizes));
  const isSame =
    earlier?.offsets.every((offset, at) => offset === offsets[at]) &&
    Object.keys(problem).every((field) => problem[field] === earlier.problem[field]);
  if (!isSame) kind.sized = { problem, offsets };
  return !isSame;
}
