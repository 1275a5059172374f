// A software driver takes seconds to compile each kernel, so `npm test` leaves these to the sweeps.
import { normFamily, softmaxFamily } from "@kernelpick/kernels";
import { describe } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { testAttention } from "./attention/on-device.js";
import { testConvolution } from "./conv/on-device.js";
import { testFftAccuracy } from "./fft/on-device.js";
import { testOperations } from "./portable/on-device.js";
import { testRowFamily } from "./rowwise-on-device.js";
import { testTopkPaths } from "./topk/kernels-on-device.js";
import { testTopkOrder } from "./topk/order-on-device.js";

describeEachDevice(["webgpu"], (device) => {
  describe("attention", () => testAttention(device));
  describe("convolution", () => testConvolution(device));
  describe("FFT", () => testFftAccuracy(device));
  describe("simple operations", () => testOperations(device));
  describe("softmax", () => testRowFamily(device, softmaxFamily));
  describe("normalisation", () => testRowFamily(device, normFamily));
  describe("TopK's order", () => testTopkOrder(device));
  describe("TopK's algorithms", () => testTopkPaths(device));
});
