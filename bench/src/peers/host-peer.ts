import { type Peer, type Race, verifyOutputs } from "../kernels/peer.js";
import { hostSampler } from "../timing.js";

/** One problem in a library's own memory. */
export interface Loaded {
  /** Solves the problem, and leaves the result where it is. */
  call(): unknown;
  /** Solves it, and resolves to the outputs by their operands' names. */
  read(): Promise<Record<string, ArrayBufferView>>;
  dispose?(): unknown;
}

export interface HostLibrary {
  /** With its version. */
  readonly name: string;
  load(race: Race): Promise<Loaded>;
}

const allowedError = 1e-5;

/** A library that runs on this thread, in f32. Its operands are its own, so they are not rotated. */
export function hostPeer(packages: readonly string[], open: () => Promise<HostLibrary>): Peer {
  return {
    needs: { packages },
    async open() {
      const { name, load } = await open();
      return {
        async enter(race) {
          if (race.between) throw new Error(`${name} cannot be timed between other kernels`);
          const { call, read, dispose } = await load(race);
          const relativeError = await verifyOutputs(race, name, await read(), allowedError);
          const sample = await hostSampler(call, race.sampleMicros);
          return [{ name, relativeError, sample, dispose }];
        },
      };
    },
  };
}
