import type { Fields } from "@kernelpick/problem-key";
import type { Selector } from "@kernelpick/selector";
import type { Backend } from "../backend/backend.js";
import { Key } from "../cache/key.js";
import { Recent } from "../cache/recent.js";
import { Sightings } from "../cache/sightings.js";
import { Chooser } from "../choose/chooser.js";
import { type Given, isSlice, type Operation } from "../operations/operation.js";
import { Fitter } from "./fitter.js";
import { type Home, locate } from "./homes.js";
import { leadBytes, obstructed } from "./obstacles.js";
import type { Plan } from "./plan.js";
import { type Shape, shapeOf } from "./shape.js";

/** One call: a plan, and the memory to carry it out on. */
export interface Job {
  readonly plan: Plan;
  readonly homes: readonly Home[];
  /**
   * Whether it has come before, and is kept for the next time. Most calls on a KV cache never come
   * again, and their bind groups would pile up until the garbage collector's next full pass.
   */
  readonly recurs: boolean;
}

/** Stands for any operand in a shape's key, and equals no field's value. */
const anOperand = Symbol();

/**
 * Turns the calls of one operation into jobs, without touching the device. It remembers each stage:
 * a shape by a call's fields, a plan by how the operands lie, and a job by the very memory. So
 * a call pays only for what is new about it.
 */
export class Planner {
  readonly family: Operation["kernels"];
  readonly #operation: Operation;
  readonly #backend: Backend;
  readonly #labels: ReadonlySet<string>;
  readonly #chooser: Chooser;
  readonly #fitter: Fitter;
  readonly #shapes = new Recent<Shape>();
  readonly #plans = new Recent<Plan>();
  readonly #jobs = new Recent<Job>();
  readonly #sightings = new Sightings();
  readonly #callKey = new Key();
  readonly #stageKey = new Key();

  constructor(operation: Operation, backend: Backend) {
    this.family = operation.kernels;
    this.#operation = operation;
    this.#backend = backend;
    this.#labels = new Set(Object.values(operation.labels ?? {}));
    this.#chooser = new Chooser(operation, backend.device.info);
    this.#fitter = new Fitter(operation, this.#chooser.catalog, backend);
  }

  /** Forgets all that was planned, and with it the caller's buffers. */
  useSelector(selector: Selector | undefined): void {
    this.#chooser.useSelector(selector);
    this.#forget();
  }

  distrust(kernel: string): void {
    this.#chooser.distrusted.add(kernel);
    this.#forget();
  }

  /** `stated` holds the fields, where the caller gives them apart from the operands. */
  jobFor(call: Given, stated?: Fields): Job {
    const key = this.#callKey.restart();
    for (const field in stated) key.add(field).add(stated[field]);
    for (const field in call) {
      if (field === "encoder") continue;
      const value = call[field];
      key.add(field);
      // A slice without an offset may hold a misspelt one, which must be refused.
      if (isSlice(value)) key.add(value.data).add(value.offset ?? Object.keys(value).join());
      else key.add(value);
    }
    const known = this.#jobs.get(key);
    if (known) return known;

    const { plan, homes } = this.passingJobFor(call, stated);
    const job = { plan, homes, recurs: plan.arrays.length === 0 && this.#sightings.note(key) };
    return job.recurs ? this.#jobs.set(key, job) : job;
  }

  /** A job that the planner does not remember, so it keeps none of the caller's buffers. */
  passingJobFor(call: Given, stated?: Fields): Job {
    const shape = this.#shapeFor(call, stated, false);
    const homes = shape.places.map((place) => locate(place, call[place.label], this.#backend));
    return { plan: this.#planFor(shape, homes), homes, recurs: false };
  }

  /** The plan for a call whose operands may be left out, or be `true`. */
  rehearse(call: Given, stated?: Fields): Plan {
    const shape = this.#shapeFor(call, stated, true);
    const homes = shape.places.map((place) => {
      const given = call[place.label] ?? true;
      return given === true ? { place } : locate(place, given, this.#backend);
    });
    return this.#planFor(shape, homes);
  }

  #forget(): void {
    for (const stage of [this.#shapes, this.#plans, this.#jobs]) stage.clear();
  }

  #shapeFor(call: Given, stated: Fields | undefined, isRehearsal: boolean): Shape {
    const isOperand = (name: string, value: unknown): boolean =>
      typeof value === "object" ||
      (this.#labels.has(name) && !this.#operation.setsField?.(name, value)) ||
      (isRehearsal && value === true && this.#operation.namesOperand(name));
    const key = this.#stageKey.restart();
    for (const field in stated) key.add(field).add(stated[field]);
    for (const name in call) {
      const value = call[name];
      if (name === "encoder") continue;
      key.add(name).add(isOperand(name, value) ? value && anOperand : value);
    }
    const known = this.#shapes.get(key);
    if (known) return known;

    const fields: Record<string, unknown> = Object.assign({}, stated);
    const operands: string[] = [];
    for (const name in call) {
      const value = call[name];
      if (name === "encoder" || value === undefined) continue;
      if (!isOperand(name, value)) fields[name] = value;
      else if (value) operands.push(name);
    }
    const shape = shapeOf(fields as Fields, operands, this.#operation, this.#chooser);
    return this.#shapes.set(key, shape);
  }

  #planFor(shape: Shape, homes: readonly Home[]): Plan {
    const { backend } = this.#backend.device.info;
    const copied = obstructed(homes, backend, shape.shiftable);
    const key = this.#stageKey.restart().add(shape);
    for (const { place, range, host } of homes) {
      key.add(
        host ? "array" : copied.includes(place) ? "copy" : range && leadBytes(range, backend),
      );
    }
    return this.#plans.get(key) ?? this.#plans.set(key, this.#fitter.plan(shape, homes, copied));
  }
}
