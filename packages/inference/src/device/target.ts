import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Family } from "@kernelpick/kernels";
import { wgslFamilies } from "@kernelpick/kernels/core";
import type { Target } from "@kernelpick/lowering";
import { type Fields, ProblemError, schemaOf } from "@kernelpick/problem-key";

/** The built-in families, with at least the kernels in a device's language. */
export async function familiesFor({ language }: DeviceInfo): Promise<readonly Family[]> {
  return language === "wgsl" ? wgslFamilies : (await import("./all-families.js")).builtInFamilies;
}

/** What lowering has to know of a device, so that a session can run every step that it gives. */
export function targetOf(device: DeviceInfo, families: readonly Family[]): Target {
  const answers = new Map<string, boolean>();
  return {
    maxOperandBytes: device.limits.bindingBytes,
    lacksInt64: device.language === "wgsl",
    packsWeights: () => device.language === "cuda",
    runs(op, fields) {
      const question = JSON.stringify([op, fields]);
      const family = families.find(({ name }) => name === op);
      const answer =
        answers.get(question) ?? (family !== undefined && runs(device, family, fields));
      answers.set(question, answer);
      return answer;
    },
  };
}

function runs(device: DeviceInfo, family: Family, fields: Fields): boolean {
  try {
    const problem = schemaOf(family).make(fields);
    return !family.refusal(problem) && family.defaults(problem, device).length > 0;
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}
