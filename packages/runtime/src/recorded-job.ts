import type { Command, Device } from "@kernelpick/gpu-backend";
import { partition, storageBytes } from "@kernelpick/kernels/core";
import { CallError } from "./call-error.js";
import { type Engine, statedBy } from "./engine.js";
import type { Job } from "./plan/planner.js";
import type { Choice, RecordedCall } from "./runtime.js";
import type { Needs, Slot, Workspace } from "./workspace.js";

/** One recorded call. On a device with threads, it is cut into parts that run side by side. */
export class RecordedJob {
  readonly choice: Choice;
  readonly #parts: readonly Job[];
  #made: { commands: readonly Command[]; generation: number } | undefined;

  constructor(engine: Engine, { threads = 1 }: Device, [op, call]: RecordedCall) {
    if (call.encoder) throw new CallError("a recorded call takes no encoder");
    const whole = engine.plannerOf(op).passingJobFor(call, statedBy(op));
    const {
      arrays: [array],
      choice,
    } = whole.plan;
    if (array) throw new CallError(`operand ${array.label} must be a buffer, as it is recorded`);
    const parts = threads > 1 && choice.copied.length === 0 ? partsOf(whole, engine, threads) : [];
    this.choice = parts[0] ? { ...parts[0].plan.choice, problem: choice.problem } : choice;
    this.#parts = parts[0] ? parts : [whole];
  }

  /** The plans that it runs, of which there is one unless it is cut into parts. */
  get plans(): Job["plan"][] {
    return this.#parts.map(({ plan }) => plan);
  }

  get dispatches(): number {
    return this.#made?.commands.length ?? 0;
  }

  /** Whether it has yet to be given commands. */
  get isNew(): boolean {
    return !this.#made;
  }

  get needs(): Needs[] {
    return this.#parts.map(({ plan: { needs } }, index) =>
      index === 0 ? needs : { ...needs, slots: needs.slots.map((slot) => slotOf(slot, index)) },
    );
  }

  commands(workspace: Workspace): readonly Command[] {
    if (this.#made?.generation === workspace.generation) return this.#made.commands;
    const whole = {};
    const commands = this.#parts.flatMap(({ plan, homes }, index) => {
      const own = plan.commands(homes, {
        program: (source) => workspace.program(source),
        range: (slot) => workspace.range(slotOf(slot, index)),
      });
      return this.#parts.length > 1 ? own.map((one) => ({ ...one, part: { whole, index } })) : own;
    });
    this.#made = { commands, generation: workspace.generation };
    return commands;
  }
}

/** Parts share tables, but each has scratch memory of its own. */
function slotOf(slot: Slot, index: number): Slot {
  return index === 0 || slot.contents ? slot : { ...slot, name: `${slot.name} of part ${index}` };
}

function partsOf({ plan, homes }: Job, engine: Engine, threads: number): Job[] {
  const { family, problem } = plan.origin;
  const planner = engine.plannerOf(problem);
  const { work, parallelAxes } = family;
  if (!work || planner.family !== family) return [];
  return partition({ work, parallelAxes }, problem, threads).map((part) => {
    const operands = homes.map(({ place: { name, type }, range }) => {
      const start = (range?.offset ?? 0) / storageBytes[type];
      return [name, { data: range?.buffer, offset: start + (part.offsets[name] ?? 0) }];
    });
    return planner.passingJobFor(Object.fromEntries(operands), part.problem);
  });
}
