import { test } from "vitest";
import { expectToPass, lacksPyTorch } from "./package.js";

test.skipIf(lacksPyTorch)("the package works under torch.compile", () =>
  expectToPass("test_compiling"),
);
