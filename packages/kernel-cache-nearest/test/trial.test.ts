import {
  deviceKey,
  differingField,
  medianMicros,
  parseTrial,
  sameDevice,
} from "@kernelpick/kernel-cache-nearest";
import { expect, test } from "vitest";
import { device, trial } from "./trials.js";

test("a trial's time is its median, and a failure is slower than any", () => {
  const median = (...samplesMicros: number[]) =>
    medianMicros({ outcome: { status: "measured", samplesMicros, relativeError: 0 } });
  expect([median(7), median(100, 9, 20), median(100, 9, 20, 10)]).toEqual([7, 20, 15]);
  expect(medianMicros({ outcome: { status: "crashed", reason: "" } })).toBe(Infinity);
});

test.each(["backend", "name", "vendor", "architecture", "driver", "compiler"])(
  "another %s makes another device",
  (field) => {
    const other = { ...device, [field]: "other" };
    expect(differingField(device, other)).toBe(field);
    expect(sameDevice(device, other)).toBe(false);
    expect(deviceKey(other)).not.toBe(deviceKey(device));
  },
);

test("details that never end are refused", () => {
  const details: Record<string, unknown> = {};
  details.self = details;
  expect(() => parseTrial(trial(0, { device: { ...device, details } }))).toThrow("nested beyond");
});
