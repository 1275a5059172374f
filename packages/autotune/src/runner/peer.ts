import type { Command, DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Buffers, Configuration } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";

/** A library's ways of solving one problem, its first choice first. */
export interface PeerPlan {
  readonly algorithms: readonly {
    readonly parameters: Configuration;
    commands(operands: Buffers): readonly Command[];
  }[];
  dispose(): void;
}

/** A vendor's library, to be measured beside our kernels on the same operands. */
export interface Peer {
  /** With its version. */
  readonly library: string;
  /** Nothing for a problem that the library does not take. */
  plan(problem: Problem): PeerPlan | undefined | Promise<PeerPlan | undefined>;
}

/** The operation that each vendor's library serves. */
const operations: Readonly<Record<string, string>> = { cublas: "gemm", cufft: "fft" };

/** The name of the peer that a device's vendor offers for an operation, if any. */
export function vendorPeerFor(device: DeviceInfo, op: string): string | undefined {
  return traitsOf(device).libraries.find((name) => operations[name] === op);
}
