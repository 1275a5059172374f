import { encodePlan, rankPlans } from "@kernelpick/fft-planner";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type FftShape, pointBytesOf, transformOf } from "./parameters.js";

/** A search asks again and again about the problem it is on, so a few answers are kept. */
const recent = new Map<string, ReadonlyMap<string, number>>();
const recentCount = 64;

/** The encoded plans that suit a device, best guess first, each with its cost in copies. */
export function plansFor(shape: FftShape, device: DeviceInfo): ReadonlyMap<string, number> {
  const pointBytes = pointBytesOf(shape.type);
  const { threadsPerGroup, sharedBytesPerGroup } = device.limits;
  const target =
    device.language === "wat"
      ? { lanes: 32 / pointBytes }
      : { threadsPerGroup, sharedBytesPerGroup, pointBytes };
  const transform = transformOf(shape);
  const key = JSON.stringify([transform, target]);
  const plans =
    recent.get(key) ??
    new Map(rankPlans(transform, target).map(({ plan, cost }) => [encodePlan(plan), cost]));
  if (recent.size >= recentCount) recent.clear();
  recent.set(key, plans);
  return plans;
}
