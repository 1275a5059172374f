import type { DeviceIdentity } from "./trial.js";

/** From the coarsest to the finest, which is the order in which a difference is worth naming. */
export const identityFields = [
  "backend",
  "vendor",
  "architecture",
  "name",
  "driver",
  "compiler",
] as const;

/**
 * The coarsest field in which two devices differ, or `undefined` when their times compare.
 * @internal
 */
export function differingField(
  first: DeviceIdentity,
  second: DeviceIdentity,
): Exclude<keyof DeviceIdentity, "details"> | undefined {
  return identityFields.find((field) => first[field] !== second[field]);
}

/**
 * Whether times measured on one device hold for the other.
 *
 * @param first - One device.
 * @param second - The other.
 * @example
 * ```js
 * import { sameDevice } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const [device] = await store.devices();
 * console.log(sameDevice(device, { ...device, driver: "a newer one" })); // → false
 * await store.close();
 * ```
 */
export function sameDevice(first: DeviceIdentity, second: DeviceIdentity): boolean {
  return differingField(first, second) === undefined;
}

/**
 * Text that is equal exactly for the same device, to group trials by.
 *
 * @param device - A trial's device.
 * @example
 * ```js
 * import { deviceKey } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const keys = new Set((await store.find()).map(({ device }) => deviceKey(device)));
 * console.log(keys.size); // → 1
 * await store.close();
 * ```
 */
export function deviceKey(device: DeviceIdentity): string {
  return JSON.stringify(identityFields.map((field) => device[field]));
}
