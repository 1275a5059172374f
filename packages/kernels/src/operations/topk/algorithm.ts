import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { TopkProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../family.js";
import type { Configuration } from "../../kernel.js";

/** A variant that can also name a good configuration without trying any. */
export interface Algorithm<Parameters extends Configuration = Configuration>
  extends Required<Omit<Variant<TopkProblem, Parameters>, "deterministic">> {
  /** Its predicate need not hold. */
  guess(problem: TopkProblem, device: DeviceInfo): Parameters;
}
