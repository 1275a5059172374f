import { code } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/cuda/activations.js";
import { declare } from "./cuda-problem.js";
import { outputIndex, outputScatter } from "./gather.js";
import type { Implicit } from "./signature.js";

/** The epilogue. It works in passes, so that the loads of each are in flight together. */
export function resultStruct(implicit: Implicit): string {
  const { type, bias, residual, activation, vectorC } = implicit;
  const { steps, inside } = outputScatter(implicit);
  const bounds = activation === "clip" && ", clipMin, clipMax";
  const add = (name: string, index: string, present: string): string => code`
    #pragma unroll
    for (int i = 0; i < COUNT; i += RUN) {
      const Run run = ${present} ? *(const Run*)(${name} + ${index}) : Run{};
      #pragma unroll
      for (int j = 0; j < RUN; j++) sums[i + j] += widen(run.elements[j]);
    }`;
  return code`
    ${activationFunction(activation, type)}

    // Where a sum goes in the output, if it has a place there.
    struct Target {
      unsigned channel, index;
      bool inside;
    };

    // Turns sums into the output. A Layout places a thread's COUNT sums: sum i lies row(i) filters
    // and column(i) pixels past the first, and each RUN of them are neighbouring filters.
    struct Result {
      Output* output;
      ${bias && "const Output* bias;"}
      ${residual && "const Output* residual;"}
      ${activation === "clip" && "Sum clipMin, clipMax;"}
      Problem problem;

      __device__ Target locate(unsigned product, int row, int column) const {
        ${declare(steps)}
        const unsigned channel = group * problem.m + row;
        return {channel, ${outputIndex(implicit)}, row < problem.m && column < problem.n${inside && ` && ${inside}`}};
      }

      // For an output that the TMA writes.
      template <class Layout>
      __device__ void finish(Sum* sums, int row) const {
        #pragma unroll
        for (int i = 0; i < Layout::COUNT; i++) sums[i] = activate(sums[i]${bias && " + widen(bias[min(row + Layout::row(i), problem.m - 1)])"}${bounds});
      }

      template <class Layout>
      __device__ void write(Sum* sums, int product, int row, int column) const {
        constexpr int COUNT = Layout::COUNT, RUN = ${vectorC > 1 ? "Layout::RUN" : 1};
        using Run = Vector<Output, RUN>;
        auto target = [&](int i) { return locate(product, row + Layout::row(i), column + Layout::column(i)); };
        ${bias && add("bias", "target(i).channel", "row + Layout::row(i) < problem.m")}
        ${residual && add("residual", "target(i).index", "target(i).inside")}
        #pragma unroll
        for (int i = 0; i < COUNT; i += RUN) {
          Run run;
          #pragma unroll
          for (int j = 0; j < RUN; j++) run.elements[j] = narrow(activate(sums[i + j]${bounds}));
          if (target(i).inside) *(Run*)(output + target(i).index) = run;
        }
      }
    };`;
}
