import { encodePlan, rankPlans } from "@kernelpick/fft-planner";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { recent } from "../../recent.js";
import { type FftShape, pointBytesOf, transformOf } from "./parameters.js";

/** A search asks again and again about the problem it is on, so a few answers are kept. */
const remembered = recent<ReadonlyMap<string, number>>(64);

/** The encoded plans that suit a device, best guess first, each with its cost in copies. */
export function plansFor(shape: FftShape, device: DeviceInfo): ReadonlyMap<string, number> {
  const pointBytes = pointBytesOf(shape.type);
  const { threadsPerGroup, sharedBytesPerGroup } = device.limits;
  const target =
    device.language === "wat"
      ? { lanes: 32 / pointBytes }
      : { threadsPerGroup, sharedBytesPerGroup, pointBytes };
  const transform = transformOf(shape);
  return remembered(
    JSON.stringify([transform, target]),
    () => new Map(rankPlans(transform, target).map(({ plan, cost }) => [encodePlan(plan), cost])),
  );
}
