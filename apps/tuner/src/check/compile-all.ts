import { availableParallelism } from "node:os";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Family, type KernelChoice, kernelName, resolveKernel } from "@kernelpick/kernels";
import { buildSpace } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { UsageError } from "../usage-error.js";
import type { OfflineCompiler } from "./compilers.js";

const mostConfigurations = 20_000;

export interface Failure {
  readonly kernel: string;
  readonly log: string;
}

/** Every configuration that a search of one of the problems could try, by its kernel's name. */
export function configurationsOf(
  family: Family,
  problems: readonly Problem[],
  device: DeviceInfo,
): Map<string, KernelChoice> {
  const choices = new Map<string, KernelChoice>();
  for (const variant of family.variants.filter(({ language }) => language === device.language)) {
    for (const definition of problems.flatMap((problem) => variant.space(problem, device) ?? [])) {
      for (const parameters of buildSpace(definition)) {
        const choice = { variant: variant.name, parameters };
        choices.set(kernelName(family.name, choice), choice);
        if (choices.size <= mostConfigurations) continue;
        throw new UsageError(
          `${family.name} has over ${mostConfigurations} configurations; narrow its parameters to check it`,
        );
      }
    }
  }
  return choices;
}

/** Compiles them all, a few at a time, and gives the failures in the configurations' order. */
export async function compileAll(
  family: Family,
  choices: ReadonlyMap<string, KernelChoice>,
  compiler: OfflineCompiler,
): Promise<Failure[]> {
  const logs = new Map<string, string>();
  const waiting = choices.entries();
  async function work(): Promise<void> {
    for (const [name, choice] of waiting) {
      try {
        await compiler.compile(resolveKernel(family, choice).source);
      } catch (error) {
        // The user's own source function may throw too.
        logs.set(name, error instanceof Error ? error.message : String(error));
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return [...choices.keys()].flatMap((kernel) => {
    const log = logs.get(kernel);
    return log === undefined ? [] : [{ kernel, log }];
  });
}
