import { verifyKernel } from "@kernelpick/autotune";
import { normFamily, resolveKernel, seededRandom, softmaxFamily } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { ampere, hopper, turing } from "./gemm-cuda-cases.js";

const families = [softmaxFamily, normFamily];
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

describe.each(families)("$name", (family) => {
  describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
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
  });

  describeCudaCompiler((compiler) => {
    test.for([turing, ampere, hopper])("the kernels compile for $name", async (card) => {
      const problem = family.schema.change(family.specimens.at(-1), { rows: 4, n: 4096 });
      const choices = [problem, family.schema.change(problem, { n: 128_256 })].flatMap((each) =>
        family.defaults(each, card).slice(0, 1),
      );
      for (const choice of choices) {
        const { source, launches } = resolveKernel(family, choice);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    });
  });

  test("a row may fill its team's registers exactly", () => {
    const [untuned] = family.defaults(family.schema.make({ rows: 65_536, n: 1024 }), hopper);
    const { team, loads, vector } = untuned.parameters;
    expect(team * loads * vector).toBe(1024);
  });

  test("the last resort takes every size", () => {
    for (const specimen of family.specimens) {
      const { predicate } = resolveKernel(
        family,
        family.defaults(family.schema.change(specimen, { n: 4096 }), hopper).at(-1),
      );
      for (const n of [1, 7, 2 ** 24 + 1]) {
        expect(holds(predicate, { ...specimen, n, device: hopper })).toBe(true);
      }
    }
  });
});

describeEachDevice(["webgpu"], (device) => {
  /** What verification says of a kernel whose source has been spoilt. */
  async function faultOf(family, fields, spoil) {
    const problem = family.schema.make(fields);
    const kernel = resolveKernel(family, family.defaults(problem, device.info).at(-1));
    const spoilt = { ...kernel, ...spoil(kernel) };
    expect(spoilt).not.toEqual(kernel);
    return (await verifyKernel(device, { family, problem, kernel: spoilt })).fault;
  }

  test.for(families)("the checks of $name notice a last tile that is left out", async (family) => {
    const dropLast = ({ source }) => ({
      source: source.replaceAll(/(other\w* < problem\.tiles)/g, "$1 - 1"),
    });
    const fields = { n: 64 * 1024 + 1, type: "bf16" };
    expect(await faultOf(family, fields, dropLast)).toMatch(/wrong/);
  });

  test("the checks notice a missing epsilon", async () => {
    const omit = ({ source }) => ({ source: source.replace("problem.epsilon", "0.0") });
    expect(await faultOf(normFamily, { n: 64, type: "bf16" }, omit)).toMatch(/near epsilon/);
  });
});

test("a sum needs a residual", () => {
  expect(() => normFamily.schema.make({ n: 8, sum: true })).toThrow("needs residual=true");
});
