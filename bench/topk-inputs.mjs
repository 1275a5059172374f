/** Measures how much longer a TopK kernel takes on each kind of line than on random ones. */
import { Rig } from "../packages/autotune/dist/runner/rig.js";
import { equipKernel } from "../packages/autotune/dist/verify/candidate.js";
import { topkFamily as family, seededRandom } from "../packages/kernels/dist/index.js";
import { checkOn } from "../packages/kernels/dist/operations/topk/checks.js";
import { lineKinds } from "../packages/kernels/dist/operations/topk/lines.js";

/** The kernel's time on every kind of line, verified, over that on random lines. */
export async function slowdownsByInput(device, problem, kernel, program) {
  const entry = (resources) => equipKernel(device, { family, problem, kernel, program }, resources);
  const times = {};
  for (const kind of lineKinds) {
    const check = checkOn([kind], problem, seededRandom(1));
    const rig = await Rig.open(device, family.operands(problem), [check], "cold");
    const [{ status, reason, samplesMicros }] = await rig.race([entry], { stage: "final" });
    rig.resources.dispose();
    if (status !== "measured") throw new Error(`${kernel.name}: ${reason}`);
    // The fastest sample is the one that other programs disturbed least.
    times[kind] = Math.min(...samplesMicros);
  }
  const { random, ...others } = times;
  return Object.fromEntries(
    Object.entries(others).map(([kind, micros]) => [kind, micros / random]),
  );
}
