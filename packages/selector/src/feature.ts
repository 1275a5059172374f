import { findLeaf } from "@kernelpick/decision-tree/answer";
import { evaluateExpression } from "@kernelpick/predicates";
import {
  describeProperty,
  evaluateProperty,
  type FieldValue,
  type Problem,
} from "@kernelpick/problem-key";
import type { Feature, TreeLibrary } from "./library.js";
import type { SelectorDevice } from "./selector.js";

/** What features and predicates read: a problem's fields, and `device`. */
export interface Subject {
  readonly problem: Problem;
  readonly scope: Readonly<Record<string, unknown>>;
}

export function subjectOf(problem: Problem, device: SelectorDevice | undefined): Subject {
  return { problem, scope: { ...problem, device } };
}

export function evaluateFeature(feature: Feature, { problem, scope }: Subject): FieldValue {
  return typeof feature === "string"
    ? evaluateExpression(feature, scope)
    : evaluateProperty(feature, problem);
}

/** @internal The leaf that a problem reaches in a learnt tree, whose features do not read the device. */
export function leafOf(
  { features, splits }: Pick<TreeLibrary, "features" | "splits">,
  problem: Problem,
): number {
  const subject = { problem, scope: problem };
  return findLeaf(splits, (at) => Number(evaluateFeature(features[at] as Feature, subject)));
}

/**
 * A feature as text, for explanations.
 * @internal
 */
export function describeFeature(feature: Feature): string {
  return typeof feature === "string" ? feature : describeProperty(feature);
}
