/** A session cannot be made or run with what it was given. It stays usable. */
export class SessionError extends Error {
  /** The error's kind. */
  override readonly name = "SessionError";
  /** The fault lies with the input. */
  readonly badInput = true;
}
