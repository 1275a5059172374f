import { describeEachDevice } from "../../../../test/devices.js";
import { testFftAccuracy } from "./on-device.js";

describeEachDevice(["wasm", "cuda"], testFftAccuracy);
