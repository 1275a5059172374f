import { inputsOf, labelled, mapInputs, type Value } from "./value.js";

/** The values that the outputs need, inputs first. It keeps its own stack, as chains can be long. */
export function inOrder(outputs: readonly Value[]): Value[] {
  const done = new Set<Value>();
  const opened = new Set<Value>();
  const stack = outputs.toReversed();
  for (let value = stack.at(-1); value; value = stack.at(-1)) {
    if (opened.has(value)) {
      done.add(value);
      stack.pop();
    } else {
      opened.add(value);
      stack.push(
        ...inputsOf(value)
          .filter((input) => !opened.has(input))
          .reverse(),
      );
    }
  }
  return [...done];
}

/** What a pattern may ask about the graph around a value. */
export interface Surroundings {
  /** The values that use one, as they were before this pass. */
  users(value: Value): readonly Value[];
  /** Whether a value has one use. It decides what is worth fusing, and never what is right. */
  isPrivate(value: Value): boolean;
}

/** Gives an equal value, or undefined if it does not apply. Its inputs have been rewritten. */
export type Pattern = (value: Value, around: Surroundings) => Value | undefined;

/** One pass from the inputs to the outputs, in which each value meets each pattern in turn. */
export function rewrite(outputs: readonly Value[], ...patterns: Pattern[]): Value[] {
  const order = inOrder(outputs);
  const users = new Map<Value, Value[]>(order.map((value) => [value, []]));
  for (const value of order)
    for (const input of new Set(inputsOf(value))) users.get(input)?.push(value);
  // An output stands for its own use outside the graph.
  for (const output of outputs) users.get(output)?.push(output);
  const around: Surroundings = {
    users: (value) => users.get(value) ?? [],
    isPrivate: (value) => (users.get(value)?.length ?? 1) === 1,
  };
  const rewritten = new Map<Value, Value>();
  const current = (value: Value): Value => rewritten.get(value) ?? value;
  for (const original of order) {
    const inherit = (value: Value): Value => {
      if (!users.has(value)) users.set(value, users.get(original) ?? []);
      return labelled(value, original.label);
    };
    let value = inherit(mapInputs(original, current));
    for (const pattern of patterns) value = inherit(pattern(value, around) ?? value);
    rewritten.set(original, value);
  }
  return outputs.map(current);
}
