import type { Device } from "@kernelpick/gpu-backend";
import type { Check, Execute, Family } from "@kernelpick/kernels";
import { DefinitionError, decodeAs, resolveKernel } from "@kernelpick/kernels/core";
import type { Problem } from "@kernelpick/problem-key";
import { withResources } from "../resources.js";
import { equipKernel } from "./candidate.js";
import { allocateGuarded, bytesOf } from "./guarded-buffer.js";
import { probeFor } from "./open-probe.js";

/** A problem's checks. A family whose reference is a trusted kernel has that run on the device. */
export async function checksOf(
  device: Device,
  family: Family,
  problem: Problem,
  seed: number = 1,
): Promise<readonly Check[]> {
  const execute: Execute = (choice, inputs) =>
    withResources(async (resources) => {
      const kernel = resolveKernel(family, choice);
      const program = resources.hold(await device.compile(kernel.source));
      const probe = await probeFor(device);
      const operands = [];
      for (const operand of family.operands(problem)) {
        const { data } = await allocateGuarded(device, bytesOf(operand));
        resources.hold(data.buffer);
        const input = inputs[operand.name];
        const writer = input && resources.hold(await probe.writer(operand.type, input));
        if (writer) await probe.run([[writer.over(data)]]);
        operands.push({ ...operand, data });
      }
      const trusted = await equipKernel(device, { family, problem, kernel, program }, resources);
      await device.run(
        trusted.commands(Object.fromEntries(operands.map((of) => [of.name, of.data]))),
      );

      const outputs: Record<string, ArrayLike<number>> = {};
      for (const { name, type, data } of operands.filter(({ access }) => access !== "read")) {
        const values = decodeAs(type, new Uint8Array(await device.read(data)));
        const element = Array.prototype.findIndex.call(values, Number.isNaN);
        if (element >= 0) {
          const advice = 'A buffer that is written only in part needs the access "read-write"';
          throw new DefinitionError(
            `${kernel.name} left element ${element} of "${name}" NaN or unwritten. ${advice}`,
          );
        }
        outputs[name] = values;
      }
      return outputs;
    });
  return family.checks(problem, seed, execute);
}
