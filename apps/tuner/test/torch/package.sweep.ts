import { test } from "vitest";
import { describeEachDevice } from "../../../../test/devices.js";
import { expectToPass, lacksPyTorch } from "./package.js";

test.skipIf(lacksPyTorch)("the package serves what was recorded, and falls back", () =>
  expectToPass(["test_serving", "test_driver"]),
);

test.skipIf(lacksPyTorch)("the package works under torch.compile", () =>
  expectToPass(["test_compiling"]),
);

describeEachDevice(["cuda"], ({ info }) => {
  test.skipIf(!process.env.KERNELPICK_PYTHON)("the package runs its kernels on the card", () =>
    expectToPass(["test_serving", "test_compiling", "test_gpu"], info),
  );
});
