import type { Backend as BackendName } from "@kernelpick/gpu-backend";
import { bindKernel, type Kernel, storageBytes } from "@kernelpick/kernels";
import type { Fields, Problem } from "@kernelpick/problem-key";
import type { Backend } from "../backend/backend.js";
import { bindingAlignment } from "../backend/mover.js";
import { CallError } from "../call-error.js";
import { Chooser } from "../choose/chooser.js";
import type { Given, Operation } from "../operations/operation.js";
import type { Slot } from "../workspace.js";
import { isMisaligned, isResident, obstructed, type Resident } from "./obstacles.js";
import { locate, type Place } from "./places.js";
import { Plan } from "./plan.js";

/** A kernel with the fields that it is launched by, and the operands that it needs copies of. */
interface Fit {
  readonly kernel: Kernel;
  readonly problem: Problem;
  readonly copied: ReadonlySet<Place>;
}

/** Turns the calls of one method into plans, without touching the device. */
export class Planner {
  readonly chooser: Chooser;
  readonly #operation: Operation;
  readonly #backend: Backend;
  readonly #tables = new Map<string, Slot>();

  constructor(operation: Operation, backend: Backend) {
    this.chooser = new Chooser(operation, backend.device.info);
    this.#operation = operation;
    this.#backend = backend;
  }

  plan(call: Given, { isRehearsal }: { isRehearsal: boolean }): Plan {
    const { device } = this.#backend;
    const labels = Object.values(this.#operation.labels);
    const fields = Object.entries(call).filter(
      ([field]) => field !== "encoder" && !labels.includes(field),
    );
    const asked = this.#operation.problemOf(Object.fromEntries(fields) as Fields, call);
    const chosen = this.chooser.choose(asked);
    const places = this.#placesOf(asked).map((place) => {
      const given = call[place.label];
      return isRehearsal && (given ?? true) === true ? place : locate(place, given, this.#backend);
    });
    const unused = labels.find((name) => call[name] && !places.some(({ label }) => label === name));
    if (unused) throw new CallError(`operand ${unused} has no use without 4-bit weights`);

    const { kernel, problem, copied } = this.#fit(
      chosen.kernel,
      asked,
      places,
      device.info.backend,
    );
    const choice = {
      kernel: kernel.name,
      via: chosen.via,
      problem: chosen.key,
      copied: [...copied].map(({ label }) => label),
      explain: chosen.explain,
    };
    const bound = bindKernel(kernel, problem, device.info);
    const tables = this.#tablesOf(kernel);
    return new Plan(device, { choice, source: kernel.source, bound, tables, places, copied });
  }

  #placesOf(problem: Problem): Place[] {
    const { kernels, labels, countWritten } = this.#operation;
    return kernels.operands(problem).map((operand) => {
      const { name, type, length, access } = operand;
      const isLive = access !== "write" || length > (countWritten?.(problem) ?? length);
      const bytes = length * storageBytes[type];
      return { ...operand, label: labels[name] ?? name, bytes, isLive };
    });
  }

  /** Shifts the kernel to the operands' offsets where it can be, since that costs no copy. */
  #fit(kernel: Kernel, problem: Problem, places: readonly Place[], backend: BackendName): Fit {
    const residents = places.filter(isResident);
    const shifting = backend === "webgpu" ? this.#operation.shifting : undefined;
    const copied = obstructed(residents, backend, shifting?.operands(problem) ?? []);
    const astray = residents.filter((place) => !copied.has(place) && isMisaligned(place, backend));
    if (!shifting || astray.length === 0) return { kernel, problem, copied };

    const { catalog } = this.chooser;
    const offsets = Object.fromEntries(astray.map((place) => [place.name, leadOf(place)]));
    const shifted = shifting.shift({ choice: kernel, problem }, offsets);
    const twin = catalog.resolve(shifted.choice);
    return catalog.applies(twin, shifted.problem)
      ? { kernel: twin, problem: shifted.problem, copied }
      : { kernel, problem, copied: new Set([...copied, ...astray]) };
  }

  #tablesOf({ family, constants = [] }: Kernel): [string, Slot][] {
    return constants.map(({ name, recipe }) => {
      const key = `${family} ${JSON.stringify(recipe)}`;
      let slot = this.#tables.get(key);
      if (!slot) {
        const contents = this.#operation.kernels.constant?.(recipe);
        slot = { name: key, bytes: contents?.byteLength ?? 0, contents };
        this.#tables.set(key, slot);
      }
      return [name, slot];
    });
  }
}

/** The elements between the start of an operand's binding and its own. */
function leadOf({ range, type }: Resident): number {
  return (range.offset % bindingAlignment) / storageBytes[type];
}
