import { type CudaDevice, openCufft } from "@kernelpick/gpu-backend/cuda";
import { isFft, type Problem } from "@kernelpick/problem-key";
import type { Peer, PeerPlan } from "../runner/peer.js";

/** cuFFT, which offers one plan for each problem. */
export async function cufftPeer(device: CudaDevice): Promise<Peer> {
  const cufft = openCufft(device);
  return {
    library: cufft.version,
    plan(problem: Problem): PeerPlan | undefined {
      if (!isFft(problem) || problem.batch === 0) return undefined;
      const { n, rows, type } = problem;
      if (type !== "f32" && type !== "f64") return undefined;
      const extents = rows > 1 ? [rows, n] : [n];
      const { call, dispose } = cufft.plan({ ...problem, extents, type });
      return {
        algorithms: [
          {
            parameters: {},
            commands: ({ input, output }) => (input && output ? [call(input, output)] : []),
          },
        ],
        dispose,
      };
    },
  };
}
