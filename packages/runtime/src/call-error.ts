/** A call cannot be run as it was given. Nothing has been written to its operands. */
export class CallError extends Error {
  /** The error's kind. */
  override readonly name = "CallError";
  /** The fault lies with the input. */
  readonly badInput = true;
}
