import { describeEachDevice } from "../../../../test/devices.js";
import { testTopkOrder } from "./order-on-device.js";

describeEachDevice(["wasm", "cuda"], testTopkOrder);
