import { isGated } from "@kernelpick/problem-key";
import { code } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/cuda/activations.js";
import { accumulatorType } from "../../../toolkit/cuda/elements.js";
import {
  buffer,
  type IndexType,
  type Parameter,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { ungated } from "../gate.js";
import type { Signature } from "./signature.js";

/** As in BLAS, a zero alpha leaves A and B unread. */
export const depth = "k if alpha != 0 else 0";

export function resultParameters({ type, bias }: Signature, index: IndexType): Parameter[][] {
  return [
    [buffer("Output*", "c"), scalar("long long", "ldc"), scalar("long long", "strideC")],
    [
      ...(bias ? [buffer("const Output*", "bias")] : []),
      scalar(accumulatorType(type), "alpha"),
      scalar(accumulatorType(type), "beta"),
    ],
    [scalar(index, "m"), scalar(index, "n"), scalar(index, "k", depth)],
  ];
}

/** `further` names the members of a type that extends the `Result` of {@link result}. */
export function declareResult({ bias }: Signature, further: readonly string[] = []): string {
  const members = ["c, ldc, strideC", ...(bias ? ["bias"] : []), "alpha, beta, m, n", ...further];
  return `const Result result{${members.join(", ")}};`;
}

/**
 * The epilogue. It works in passes over all of a thread's accumulators, so that the loads of one pass are
 * in flight together and each run-time choice is made once.
 */
export function result(signature: Signature): string {
  const gated = isGated(signature.activation);
  const biased = signature.bias ? " + widen(bias[min(row + Layout::row(i), m - 1)])" : "";
  return code`
    ${activationFunction(ungated(signature.activation), signature.type)}

    // Turns sums into elements of C. A Layout places a thread's COUNT sums: sum i lies row(i) and
    // column(i) past the first, and each RUN of them are neighbours in a column.
    struct Result {
      Output* c;
      long long ldc, strideC;
      ${signature.bias && "const Output* bias;"}
      Sum alpha, beta;
      Index m, n;

      ${gated ? gatedEpilogue(biased) : epilogue(biased)}
    };`;
}

function epilogue(biased: string): string {
  return code`
    template <class Layout>
    __device__ void finish(Sum* sums, Index row) const {
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = activate(sums[i]${biased});
    }

    template <class Layout>
    __device__ void write(Sum* sums, Index batch, Index row, Index column) const {
      constexpr int COUNT = Layout::COUNT, RUN = Layout::RUN;
      Output* first = c + batch * strideC + column * ldc + row;
      const Index rows = m - row, columns = n - column;
      auto inside = [&](int i) { return Layout::row(i) < rows && Layout::column(i) < columns; };
      auto target = [&](int i) { return first + Layout::column(i) * ldc + Layout::row(i); };

      #pragma unroll
      for (int i = 0; i < COUNT; i++) sums[i] *= alpha;
      if (beta != 0) {
        #pragma unroll
        for (int i = 0; i < COUNT; i++) sums[i] += beta * widen(inside(i) ? *target(i) : Output{});
      }
      finish<Layout>(sums, row);

      if (RUN > 1 && (m | ldc | strideC) % RUN == 0) {
        #pragma unroll
        for (int i = 0; i < COUNT; i += RUN) {
          Vector<Output, RUN> run;
          #pragma unroll
          for (int j = 0; j < RUN; j++) run.elements[j] = narrow(sums[i + j]);
          if (inside(i)) *(Vector<Output, RUN>*)target(i) = run;
        }
      } else {
        #pragma unroll
        for (int i = 0; i < COUNT; i++) {
          if (inside(i)) *target(i) = narrow(sums[i]);
        }
      }
    }`;
}

/** `finish` stops short of the gate, since a pair's sums may lie in two threads. */
function gatedEpilogue(biased: string): string {
  return code`
    template <class Layout>
    __device__ void finish(Sum* sums, Index row) const {
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = sums[i]${biased};
    }

    __device__ static Output gated(Sum gate, Sum up) { return narrow(activate(gate) * up); }

    // Rows 2i and 2i + 1 give row i of C. Where RUN is 1, the sums lie as the matrix units leave
    // them, with the next row four lanes on.
    template <class Layout>
    __device__ void write(Sum* sums, Index batch, Index row, Index column) const {
      constexpr int COUNT = Layout::COUNT, RUN = Layout::RUN;
      Output* first = c + batch * strideC + column * ldc + row / 2;
      const Index rows = m - row, columns = n - column;
      auto inside = [&](int i) { return Layout::row(i) < rows && Layout::column(i) < columns; };
      auto target = [&](int i) { return first + Layout::column(i) * ldc + Layout::row(i) / 2; };

      #pragma unroll
      for (int i = 0; i < COUNT; i++) sums[i] *= alpha;
      finish<Layout>(sums, row);

      #pragma unroll
      for (int i = 0; i < COUNT; i += RUN > 1 ? 2 : 1) {
        const Sum up = RUN > 1 ? sums[i + (RUN > 1)] : __shfl_xor_sync(~0u, sums[i], 4);
        const Output value = gated(sums[i], up);
        if (row % 2 == 0 && inside(i)) *target(i) = value;
      }
    }`;
}

export const singleLayout = code`
  struct Single {
    static constexpr int COUNT = 1, RUN = 1;
    __device__ static constexpr int row(int) { return 0; }
    __device__ static constexpr int column(int) { return 0; }
  };`;

export const pairLayout = code`
  struct Pair {
    static constexpr int COUNT = 2, RUN = 2;
    __device__ static constexpr int row(int i) { return i; }
    __device__ static constexpr int column(int) { return 0; }
  };`;
