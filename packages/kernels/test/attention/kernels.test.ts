import { describeEachDevice } from "../../../../test/devices.js";
import { testAttention } from "./on-device.js";

describeEachDevice(["wasm", "cuda"], testAttention);
