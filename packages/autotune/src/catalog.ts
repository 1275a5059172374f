import type { KernelIdentity, Trial } from "@kernelpick/kernel-cache-nearest";
import {
  builtInFamilies,
  type Family,
  type Kernel,
  type KernelChoice,
  kernelResolver,
} from "@kernelpick/kernels";
import type { SchemaRegistry } from "@kernelpick/problem-key";
import { builtInSchemas, fieldNames, schemasOf } from "@kernelpick/problem-key";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { findFamily } from "./family-of.js";
import type { Entrant } from "./runner/runner.js";

const hashes = new WeakMap<Entrant, string>();

/**
 * A hash of all that decides what a kernel does. A vendor's is known by its library's version.
 * @internal
 */
export function sourceHashOf(entrant: Entrant): string {
  let hash = hashes.get(entrant);
  if (hash === undefined) {
    hash = hashOf("source" in entrant ? behaviourOf(entrant) : entrant.library);
    hashes.set(entrant, hash);
  }
  return hash;
}

export function hashOf(text: string): string {
  return bytesToHex(sha256(text)).slice(0, 24);
}

function behaviourOf({ source, derived, scratch, constants, launches }: Kernel): string {
  return source + JSON.stringify([derived, scratch, constants, launches]);
}

/** @internal Whether a kernel is a vendor's, and not one that a family generates. */
export function isVendors({ variant }: Pick<KernelIdentity, "variant">): boolean {
  return variant.startsWith("vendor-");
}

export function identityOf({ name, family, variant, parameters }: KernelIdentity): KernelIdentity {
  return { name, family, variant, parameters };
}

/** The kernels of some families, each generated once. */
export class Catalog {
  readonly families: readonly Family[];
  readonly schemas: SchemaRegistry;
  readonly #resolvers = new Map<Family, (choice: KernelChoice) => Kernel>();

  /** Of two families with one name, the first counts. */
  constructor(families: readonly Family[]) {
    this.families = families.filter((family) => findFamily(family.name, families) === family);
    this.schemas = schemasOf(families);
  }

  resolve(family: Family, choice: KernelChoice): Kernel {
    const resolve = this.#resolvers.get(family) ?? kernelResolver(family);
    this.#resolvers.set(family, resolve);
    return resolve(choice);
  }

  /** The kernel that a trial tried, unless it is no longer generated or has changed since. */
  current({ kernel, sourceHash }: Pick<Trial, "kernel" | "sourceHash">): Kernel | undefined {
    const family = findFamily(kernel.family, this.families);
    try {
      const resolved = family && this.resolve(family, kernel);
      return resolved && sourceHashOf(resolved) === sourceHash ? resolved : undefined;
    } catch {
      // Its variant is gone, or takes other parameters now.
      return undefined;
    }
  }
}

/**
 * Whether a trial is of a built-in kernel that this version generates differently, or not at all.
 * Trials of other kernels cannot be judged, so they are never stale.
 * @internal
 */
export function isStale(trial: Trial): boolean {
  return isBuiltIn(trial) && !new Catalog(builtInFamilies).current(trial);
}

function isBuiltIn({ kernel, problem, device }: Trial): boolean {
  const family = findFamily(kernel.family, builtInFamilies);
  if (!family || isVendors(kernel) || device.backend === "imported") return false;
  if (fieldNames(family.name)) return true;
  // Only the first three names were reserved, so a user's kernel may have this one too.
  const isOurVariant = family.variants.some(({ name }) => name === kernel.variant);
  return isOurVariant && !builtInSchemas.of(builtInSchemas.parseKey(problem)).isOpen;
}
