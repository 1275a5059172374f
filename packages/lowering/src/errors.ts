import { ModelError } from "@kernelpick/shape-inference";

/** A valid model that uses an operator, an attribute or a type that cannot be run. */
export class UnsupportedError extends ModelError {
  override readonly name: string = "UnsupportedError";
  /** The operator at fault, if it is one. */
  readonly operator: string | undefined;

  /** @hidden */
  constructor(message: string, operator?: string) {
    super(message);
    this.operator = operator;
  }
}
