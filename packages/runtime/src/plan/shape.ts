import { type Operand, storageBytes } from "@kernelpick/kernels";
import type { Fields, Problem } from "@kernelpick/problem-key";
import { CallError } from "../call-error.js";
import type { Chooser, Chosen } from "../choose/chooser.js";
import type { Given, Operation } from "../operations/operation.js";

/** What a problem asks of one operand. */
export interface Place extends Operand {
  /** What the caller calls it. */
  readonly label: string;
  readonly bytes: number;
  /** Whether what it holds before the call matters: it is read, or has gaps that must survive. */
  readonly isLive: boolean;
}

/** All that follows from a call's fields, wherever its operands lie. */
export interface Shape {
  readonly problem: Problem;
  readonly chosen: Chosen;
  readonly places: readonly Place[];
  /** The operands that a kernel can be told to start anywhere in. */
  readonly shiftable: readonly string[];
}

export function shapeOf(call: Given, operation: Operation, chooser: Chooser): Shape {
  const labels = Object.values(operation.labels);
  const fields: Record<string, unknown> = {};
  for (const field in call) {
    if (field !== "encoder" && !labels.includes(field)) fields[field] = call[field];
  }
  const problem = operation.problemOf(fields as Fields, call);
  const chosen = chooser.choose(problem);
  const places = placesOf(problem, operation);
  const unused = labels.find((name) => call[name] && !places.some(({ label }) => label === name));
  if (unused) throw new CallError(`operand ${unused} has no use without 4-bit weights`);
  const shifting = chosen.kernel.language === "wgsl" ? operation.shifting : undefined;
  return { problem, chosen, places, shiftable: shifting?.operands(problem) ?? [] };
}

function placesOf(problem: Problem, { kernels, labels, countWritten }: Operation): Place[] {
  return kernels.operands(problem).map(({ name, type, length, access }) => {
    const isLive = access !== "write" || length > (countWritten?.(problem) ?? length);
    const bytes = length * storageBytes[type];
    return { name, type, length, access, label: labels[name] ?? name, bytes, isLive };
  });
}
