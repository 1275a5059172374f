import type { Activation } from "../activation.js";
import { maximum, minimum } from "./arithmetic.js";
import { gelu, geluTanh, sigmoid } from "./math.js";
import type { Value } from "./value.js";
import type { Writer } from "./writer.js";

/** An epilogue's activation of a named value. `clip` reads the fields `clipMin` and `clipMax`. */
export function activated(k: Writer, activation: Activation, x: Value): Value {
  switch (activation) {
    case "none":
      return x;
    case "relu":
      return maximum(k, x, 0);
    case "clip":
      return minimum(k, maximum(k, x, k.real("clipMin")), k.real("clipMax"));
    case "gelu":
      return gelu(k, x);
    case "geluTanh":
      return geluTanh(x);
    case "silu":
      return x.times(sigmoid(x));
    case "hardSwish":
      return x.times(
        x
          .times(1 / 6)
          .plus(0.5)
          .clamp(0, 1),
      );
  }
}
