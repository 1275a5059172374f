/** Bad input or usage, which ends the command with exit code 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
  readonly badInput = true;
}
