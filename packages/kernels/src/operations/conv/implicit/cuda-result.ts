import { code } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/cuda/activations.js";
import type { Signature } from "../signature.js";

/** The epilogue. It works in passes, so that the loads of each are in flight together. */
export function resultStruct({
  type,
  outputLayout,
  bias,
  residual,
  activation,
}: Signature): string {
  const isLast = outputLayout === "nhwc";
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

    // Turns sums into the output. A Layout places a thread's COUNT sums: sum i lies row(i) filters
    // and column(i) pixels past the first, and each RUN of them are neighbouring filters.
    struct Result {
      Output* output;
      ${bias && "const Output* bias;"}
      ${residual && "const Output* residual;"}
      ${activation === "clip" && "Sum clipMin, clipMax;"}
      int filters, pixels, m, n;

      __device__ unsigned indexOf(unsigned filter, unsigned pixel) const {
        return ${isLast ? "pixel * filters + filter" : "(pixel / pixels * filters + filter) * pixels + pixel % pixels"};
      }

      // For an output that the TMA writes.
      template <class Layout>
      __device__ void finish(Sum* sums, int row) const {
        #pragma unroll
        for (int i = 0; i < Layout::COUNT; i++) sums[i] = activate(sums[i]${bias && " + widen(bias[min(row + Layout::row(i), m - 1)])"}${bounds});
      }

      template <class Layout, int RUN>
      __device__ void writeRuns(Sum* sums, int group, int row, int column) const {
        constexpr int COUNT = Layout::COUNT;
        using Run = Vector<Output, RUN>;
        auto inside = [&](int i) { return Layout::row(i) < m - row && Layout::column(i) < n - column; };
        auto filter = [&](int i) { return group * m + row + Layout::row(i); };
        auto index = [&](int i) { return indexOf(filter(i), column + Layout::column(i)); };
        ${bias && add("bias", "filter(i)", "Layout::row(i) < m - row")}
        ${residual && add("residual", "index(i)", "inside(i)")}
        #pragma unroll
        for (int i = 0; i < COUNT; i += RUN) {
          Run run;
          #pragma unroll
          for (int j = 0; j < RUN; j++) run.elements[j] = narrow(activate(sums[i + j]${bounds}));
          if (inside(i)) *(Run*)(output + index(i)) = run;
        }
      }

      template <class Layout>
      __device__ void write(Sum* sums, int group, int row, int column) const {
        ${isLast && "if (m % Layout::RUN == 0) return writeRuns<Layout, Layout::RUN>(sums, group, row, column);"}
        writeRuns<Layout, 1>(sums, group, row, column);
      }
    };`;
}
