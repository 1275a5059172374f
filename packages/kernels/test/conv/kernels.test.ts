import { describeEachDevice } from "../../../../test/devices.js";
import { testConvolution } from "./on-device.js";

describeEachDevice(["wasm", "cuda"], testConvolution);
