import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { builtInFamilies } from "@kernelpick/kernels";
import type { Target } from "@kernelpick/lowering";
import { type Fields, ProblemError, schemaOf } from "@kernelpick/problem-key";

/** What lowering has to know of a device, so that a session can run every step that it gives. */
export function targetOf(device: DeviceInfo): Target {
  const answers = new Map<string, boolean>();
  return {
    maxOperandBytes: device.limits.bindingBytes,
    lacksInt64: device.language === "wgsl",
    runs(op, fields) {
      const question = JSON.stringify([op, fields]);
      const answer = answers.get(question) ?? runs(device, op, fields);
      answers.set(question, answer);
      return answer;
    },
  };
}

function runs(device: DeviceInfo, op: string, fields: Fields): boolean {
  const family = builtInFamilies.find(({ name }) => name === op);
  if (!family) return false;
  try {
    const problem = schemaOf(family).make(fields);
    return !family.refusal(problem) && family.defaults(problem, device).length > 0;
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}
