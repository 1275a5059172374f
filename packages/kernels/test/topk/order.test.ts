import { describeEachDevice } from "../../../../test/devices.js";
import { testTopkOrder } from "./on-device.js";

describeEachDevice(["wasm", "cuda"], testTopkOrder);
