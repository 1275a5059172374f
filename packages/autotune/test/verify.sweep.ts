import { describeEachDevice } from "../../../test/devices.js";
import { testVerification } from "./verify-on-device.js";

describeEachDevice(["webgpu"], testVerification);
