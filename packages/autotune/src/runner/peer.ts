import type { Command } from "@kernelpick/gpu-backend";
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
