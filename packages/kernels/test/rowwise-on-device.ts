import { seededRandom } from "@kernelpick/kernels";
import { buildSpace } from "@kernelpick/predicates";
import { test } from "vitest";
import { expectCorrect } from "../../../test/devices.js";

const casesPerVariant = process.env.KERNELPICK_SWEEP ? 20 : 3;

/** Every type and flag together, on rows that are short, ragged, aligned or long. */
function randomProblem(family, random) {
  const pick = (...values) => values[Math.floor(random() * values.length)];
  const n = pick(1, 2, 4, 8, 8, 8) * Math.ceil(pick(40, 1000, 9000) * random());
  const rows = Math.ceil(Math.min(300, 200_000 / n) ** random());
  return family.schema.change(pick(...family.specimens), { rows, n });
}

function randomCases(family, variant, device, count) {
  const random = seededRandom(Number(process.env.KERNELPICK_SEED ?? 1));
  const cases = [];
  while (cases.length < count) {
    const problem = randomProblem(family, random);
    const definition = variant.space(problem, device);
    const space = definition && buildSpace(definition);
    if (!space?.size) continue;
    cases.push({ problem, choice: { variant: variant.name, parameters: space.sample(random) } });
  }
  return cases;
}

const variantsIn = (family, language) => family.variants.filter((of) => of.language === language);

/** Tries each variant on random problems, and the untuned choices on extreme ones. */
export function testRowFamily(device, family) {
  const { info } = device;
  const expectUntunedCorrect = async (fields) => {
    const problem = family.schema.make(fields);
    for (const choice of family.defaults(problem, info)) {
      await expectCorrect(device, family, choice, problem);
    }
  };

  test.for(variantsIn(family, info.language))("$name is right", async (variant) => {
    for (const { problem, choice } of randomCases(family, variant, info, casesPerVariant)) {
      await expectCorrect(device, family, choice, problem);
    }
  });

  test.for([
    { rows: 1, n: 128_256, type: info.language === "wat" ? "f32" : "bf16" },
    { rows: 70_000, n: 3 },
    { rows: 5, n: 1 },
    { rows: 0, n: 8 },
    { rows: 8, n: 0 },
  ])("the untuned choices are right on $rows rows of $n", expectUntunedCorrect);
}
