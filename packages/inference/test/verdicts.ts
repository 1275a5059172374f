import { createSession, UnsupportedError } from "@kernelpick/inference";
import { difference } from "./references.js";

/** The cases that are refused, and what is wrong with any of the others. */
export async function verdicts(device, cases) {
  const [refused, wrong] = [[], []];
  for (const { name, model, runs } of cases) {
    let session = null;
    try {
      session = await createSession(device, model);
      for (const { inputs, outputs } of runs) {
        const found = await session.run(inputs);
        for (const [output, expected] of Object.entries(outputs)) {
          const fault = difference(found[output], expected);
          if (fault) wrong.push(`${name}, ${output}: ${fault}`);
        }
      }
    } catch (error) {
      (error instanceof UnsupportedError ? refused : wrong).push(`${name}: ${error.message}`);
    }
    await session?.release();
  }
  return { refused, wrong };
}
