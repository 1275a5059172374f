import { and, equal, type Predicate } from "@kernelpick/predicates";
import type { SelectorDevice } from "../selector.js";
import type { DescribedTable } from "./timing-table.js";

/** Devices that share a tree, and which other devices may use it too. */
export interface DeviceGroup {
  readonly label: string;
  readonly predicate: Predicate;
  readonly tables: readonly DescribedTable[];
}

type Trait = "backend" | "vendor" | "architecture" | "name";

/** What devices must share at each level, from the narrowest to the widest. */
const levels: readonly (readonly Trait[])[] = [
  ["backend", "vendor", "architecture", "name"],
  ["backend", "vendor", "architecture"],
  ["backend", "vendor"],
  ["backend"],
];

/** Holds for the devices that have these traits in common with one. */
export function alike(device: SelectorDevice, traits: readonly Trait[]): Predicate {
  return and(
    ...traits.flatMap((trait) => {
      const value = device[trait];
      return value === undefined ? [] : equal(`device.${trait}`, value);
    }),
  );
}

/** One group for each distinct set of devices, under its widest level, narrowest first. */
export function groupDevices(tables: readonly DescribedTable[]): DeviceGroup[] {
  const groups = new Map<string, DeviceGroup>();
  for (const traits of levels) {
    for (const { device } of tables) {
      const predicate = alike(device, traits);
      const members = tables.filter((other) => traits.every((t) => other.device[t] === device[t]));
      const key = members.map((member) => tables.indexOf(member)).join();
      const words = traits.flatMap((trait) => device[trait] || []);
      groups.delete(key);
      groups.set(key, {
        label: words.length > 0 ? `tree for any ${words.join(" ")} device` : "tree",
        predicate,
        tables: members,
      });
    }
  }
  return [...groups.values()];
}
