import type { Command, DeviceInfo } from "@kernelpick/gpu-backend";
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

const cudaPeers = new Map([
  ["gemm", "cublas"],
  ["fft", "cufft"],
]);

/** The name of the peer that a device's vendor offers for an operation, if any. */
export function vendorPeerFor({ backend }: DeviceInfo, op: string): string | undefined {
  return backend === "cuda" ? cudaPeers.get(op) : undefined;
}
