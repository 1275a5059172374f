/** A product of 8-bit factors, as the tiled kernels see it. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { accumulatorType } from "../../../toolkit/cuda/elements.js";
import { buffer, type Parameter } from "../../../toolkit/cuda/entry-point.js";
import { estimatePacking } from "../cuda/estimate.js";
import { inputParameters, inputsOf } from "../cuda/inputs.js";
import { placementOf } from "../cuda/packing.js";
import { packingAlongK } from "../cuda/packing-along-k.js";
import { gemmProduct, type Product } from "../cuda/product.js";
import { declareResult } from "../cuda/result.js";
import { byteOf, lineSums } from "./line-sums.js";
import { isPerMatrix, type Scales, scalesOf } from "./scales.js";
import { alongK, isPacked, type Signature } from "./signature.js";

/** The launches that come before the product. */
export function preparationsOf(signature: Signature): KernelCode[] {
  const packed = inputsOf(signature).filter((input) => isPacked(input, signature));
  return [
    ...packed.map((input) => packingAlongK(input, signature)),
    ...(signature.zeroPoints ? [lineSums(signature, factorParameters(signature))] : []),
  ];
}

/** What the line sums add to a dense kernel's estimate. They read as much as packing both inputs does. */
export function estimateLineSums(problem: GemmProblem, device: DeviceInfo): number {
  return problem.zeroPoints ? estimatePacking(inputsOf(problem), problem, device) / 2 : 0;
}

function factorParameters(signature: Signature): Parameter[][] {
  return inputsOf(alongK).map((input) =>
    inputParameters(input, "int", placementOf(input, isPacked(input, signature))),
  );
}

export function byteProduct(signature: Signature): Product {
  const { type, typeA, typeC, scales, zeroPoints } = signature;
  // The epilogue works in C's kind of number, whatever was summed.
  const dense = gemmProduct({ ...signature, type: typeC });
  const scaleParameters = (scalesOf(signature) ?? []).map(({ operand }, factor) =>
    buffer("const float*", factor === 0 ? "scaleA" : "scaleB", operand),
  );
  const zeroParameters = [
    buffer(`const ${byteOf(typeA)}*`, "zeroPoints"),
    buffer(`const ${byteOf(type)}*`, "zeroPointB"),
    buffer("const int*", "lineSums"),
  ];
  const tables = [scaleParameters, zeroPoints ? zeroParameters : []].filter(({ length }) => length);
  const parameters = [...dense.result.parameters, ...tables];
  // Blocks' scales are applied in the main loop.
  const members = scales === "block" ? [] : tables.flat().map(({ declaration }) => declaration);
  const names = members.map((declaration) => declaration.split(" ").at(-1) as string);
  const restoring = {
    definition: restoringResult(signature, dense.result.definition, members),
    declaration: declareResult(signature, names),
    scaling: code`
      result.restore<Layout>(sums, sums, piece.batch, row + Layout::firstRow(), column + Layout::firstColumn());
      ${dense.result.scaling}`,
  };
  return {
    ...dense,
    title: type === "f8" ? "GEMM of fp8" : "GEMM of 8-bit integers",
    operands: factorParameters(signature),
    result: { ...dense.result, parameters, ...(members.length > 0 && restoring) },
  };
}

/** Puts zero points and scales before the dense epilogue. */
function restoringResult(signature: Signature, dense: string, members: readonly string[]): string {
  const [ofA, ofB] = scalesOf(signature) ?? [];
  const index = ({ per }: Scales, line: string, lines: string): string => {
    if (per !== "row") return "0";
    return isPerMatrix(signature) ? `(long long)batch * ${lines} + ${line}` : line;
  };
  const sum = signature.zeroPoints
    ? "(sums[i] - *zeroPointB * lines[down] - zeroPoints[down] * lines[m + across])"
    : "sums[i]";
  const scale =
    ofA && ofB && ` * (scaleA[${index(ofA, "down", "m")}] * scaleB[${index(ofB, "across", "n")}])`;
  return code`
    namespace dense {

    using Sum = ${accumulatorType(signature.typeC)};

    ${dense}

    }  // namespace dense

    struct Result : dense::Result {
      ${members.map((member) => `${member};`)}

      // Turns sums of the factors as they are stored into sums of the numbers that they stand for.
      template <class Layout>
      __device__ void restore(dense::Sum* restored, const Sum* sums, Index batch, Index row, Index column) const {
        ${signature.zeroPoints && "const int* lines = lineSums + (long long)batch * (m + n);"}
        #pragma unroll
        for (int i = 0; i < Layout::COUNT; i++) {
          const Index down = min(row + Layout::row(i), m - 1), across = min(column + Layout::column(i), n - 1);
          restored[i] = ${sum}${scale};
        }
      }

      template <class Layout>
      __device__ void write(const Sum* sums, Index batch, Index row, Index column) const {
        dense::Sum restored[Layout::COUNT];
        restore<Layout>(restored, sums, batch, row, column);
        dense::Result::write<Layout>(restored, batch, row, column);
      }
    };`;
}
