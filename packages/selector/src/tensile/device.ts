import { and, equal, type Predicate } from "@kernelpick/predicates";
import { type SelectorDevice, SelectorError } from "../selector.js";

/** An AMD GPU, as far as libraries ask about it. */
export interface TensileDevice {
  /** Such as `gfx942`. */
  readonly architecture: string;
  /** Without it, rows made for a certain count do not apply. */
  readonly computeUnits?: number;
  /** Whether the GPU shares a package with the CPU. */
  readonly isApu?: boolean;
}

/** The architecture of logic that serves any device. */
export const anyArchitecture = "fallback";

/** A device as text: `gfx942`, `gfx942:80` or `gfx942:228:apu`. */
export function formatDevice({ architecture, computeUnits, isApu }: TensileDevice): string {
  return [architecture, computeUnits, isApu && "apu"].filter(Boolean).join(":");
}

/** Reads what {@link formatDevice} writes. Target features such as `:xnack-` play no part. */
export function parseDevice(text: string): TensileDevice {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/:(xnack|sramecc)[+-]/g, "");
  const [, architecture, units, apu] =
    /^(gfx[\da-f]{3,5}|fallback)(?:[:,_](\d{1,6})(?:cu)?)?([:,_]apu)?$/.exec(plain) ?? [];
  if (!architecture) {
    throw new SelectorError(
      `"${text}" is no AMD device; write gfx942, or gfx942:80 for 80 compute units, or gfx942:228:apu`,
    );
  }
  return { architecture, ...(units && { computeUnits: Number(units) }), isApu: Boolean(apu) };
}

/** What predicates read as `device`. `generation` puts the architectures in order. */
export function deviceSubject(
  device: TensileDevice,
): SelectorDevice & { isApu: boolean; generation: number } {
  const generation = Number.parseInt(device.architecture.slice("gfx".length), 16);
  return { ...device, name: formatDevice(device), isApu: device.isApu ?? false, generation };
}

export function isDevice({ architecture, computeUnits, isApu }: TensileDevice): Predicate {
  return and(
    ...(architecture === anyArchitecture ? [] : [equal("device.architecture", architecture)]),
    ...(computeUnits === undefined ? [] : [equal("device.computeUnits", computeUnits)]),
    ...(isApu === undefined ? [] : [equal("device.isApu", isApu)]),
  );
}

/** The device that goes without saying: the only one, or else the only architecture. */
export function impliedDevice(devices: readonly TensileDevice[]): TensileDevice {
  const named = devices.filter(({ architecture }) => architecture !== anyArchitecture);
  const [first = { architecture: anyArchitecture }] = named;
  const labels = [...new Set(named.map(formatDevice))];
  if (labels.length <= 1) return first;
  const { architecture } = first;
  const isPlain = labels.includes(architecture);
  if (isPlain && named.every((device) => device.architecture === architecture)) {
    return { architecture };
  }
  throw new SelectorError(`the library serves several devices, so name one: ${labels.join(", ")}`);
}
