import type { Step } from "@kernelpick/selector";
import { printTable } from "../output.js";

/** Prints an explanation under its outcome, indented by depth. */
export function printSteps(outcome: string, steps: readonly Step[] = []): void {
  printTable(
    [outcome],
    steps.map(({ depth, text }) => ["  ".repeat(depth + 1) + text]),
  );
}
