import type { Operand } from "@kernelpick/kernels";
import { storageBytes } from "@kernelpick/kernels/core";
import type { Fields, Problem } from "@kernelpick/problem-key";
import { CallError } from "../call-error.js";
import type { Chooser, Chosen } from "../choose/chooser.js";
import type { Operation } from "../operations/operation.js";

/** What a problem asks of one operand. */
export interface Place extends Operand {
  /** What the caller calls it. */
  readonly label: string;
  readonly bytes: number;
  /** Whether what it holds before the call matters: it is read, or has gaps that must survive. */
  readonly isLive: boolean;
  /** Why an output cannot be left out, if it is read too. */
  readonly whyNeeded?: string;
}

/** All that follows from a call's fields, wherever its operands lie. */
export interface Shape {
  readonly problem: Problem;
  readonly chosen: Chosen;
  readonly places: readonly Place[];
  /** The operands that a kernel can be told to start anywhere in. */
  readonly shiftable: readonly string[];
}

/** `operands` names those that the call gives. */
export function shapeOf(
  fields: Fields,
  operands: readonly string[],
  operation: Operation,
  chooser: Chooser,
): Shape {
  const problem = operation.problemOf(fields, operands);
  const chosen = chooser.choose(problem);
  const places = placesOf(problem, operation);
  const unused = operands.find((name) => !places.some(({ label }) => label === name));
  if (unused) {
    const used = places.map(({ label }) => label).join(", ");
    const isKnown = operation.labels?.[unused] !== undefined;
    const reason = (isKnown && operation.reasons?.unused) || `in a call that takes ${used}`;
    throw new CallError(`operand ${unused} has no use ${reason}`);
  }
  const shifting = chosen.kernel.language === "wgsl" ? operation.shifting : undefined;
  return { problem, chosen, places, shiftable: shifting?.operands(problem) ?? [] };
}

function placesOf(problem: Problem, operation: Operation): Place[] {
  const { kernels, labels, reasons } = operation;
  return kernels.operands(problem).map(({ name, type, length, access }) => ({
    name,
    type,
    length,
    access,
    label: labels?.[name] ?? name,
    bytes: length * storageBytes[type],
    isLive: access !== "write" || operation.hasGaps(problem, length),
    whyNeeded: access === "read-write" ? (reasons?.read ?? "is read too") : undefined,
  }));
}
