import type { Recording } from "../device.js";
import { type Driver, ignoringFaults } from "./driver.js";
import { type Handle, receiveHandle } from "./native.js";

/** Lets a library allocate, and a module load, while the stream is being captured. */
const relaxedCapture = 2;

/** Captures what `enqueue` puts on the stream as a graph, whose replay has no launch gaps. */
export function instantiate(driver: Driver, stream: Handle, enqueue: () => void): Handle {
  const graph = capture(driver, stream, enqueue);
  const executable = receiveHandle((made) => driver.cuGraphInstantiateWithFlags(made, graph, 0));
  driver.cuGraphDestroy(graph);
  return executable;
}

export function recordGraph(driver: Driver, stream: Handle, enqueue: () => void): Recording {
  const executable = instantiate(driver, stream, enqueue);
  driver.cuGraphUpload(executable, stream);
  const start = receiveHandle((event) => driver.cuEventCreate(event, 0));
  const end = receiveHandle((event) => driver.cuEventCreate(event, 0));
  return {
    async measureMicros(): Promise<number> {
      const milliseconds = new Float32Array(1);
      driver.cuEventRecord(start, stream);
      driver.cuGraphLaunch(executable, stream);
      driver.cuEventRecord(end, stream);
      driver.cuStreamSynchronize(stream);
      driver.cuEventElapsedTime(milliseconds, start, end);
      return 1000 * (milliseconds[0] as number);
    },
    dispose(): void {
      ignoringFaults(() => {
        driver.cuGraphExecDestroy(executable);
        driver.cuEventDestroy_v2(start);
        driver.cuEventDestroy_v2(end);
      });
    },
  };
}

function capture(driver: Driver, stream: Handle, enqueue: () => void): Handle {
  const endCapture = (): Handle =>
    receiveHandle((graph) => driver.cuStreamEndCapture(stream, graph));
  driver.cuStreamBeginCapture_v2(stream, relaxedCapture);
  try {
    enqueue();
  } catch (error) {
    // The stream is of no use until the capture has ended.
    ignoringFaults(() => driver.cuGraphDestroy(endCapture()));
    throw error;
  }
  return endCapture();
}
