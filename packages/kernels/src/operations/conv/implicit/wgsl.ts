/** Implicit GEMM in WGSL: GEMM's tiled and thin kernels, with other readers and another writer. */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
  and,
  includes,
  type Predicate,
  type SpaceDefinition,
} from "@kernelpick/predicates";
import type { ConvProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import { code, plus, times } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/wgsl/activations.js";
import { numberArray } from "../../../toolkit/wgsl/arrays.js";
import { fieldsNamed, type ShaderPart } from "../../../toolkit/wgsl/bindings.js";
import type { Product } from "../../gemm/wgsl/product.js";
import {
  contiguousDirection,
  type Direction,
  type Factor,
  type Reader,
} from "../../gemm/wgsl/readers.js";
import { finishSingly } from "../../gemm/wgsl/result.js";
import type { Signature as GemmSignature } from "../../gemm/wgsl/signature.js";
import { emitThin, fitsLanes, thin } from "../../gemm/wgsl/thin.js";
import { emitTiled, fitsTiling, tiled } from "../../gemm/wgsl/tiled.js";
import { productSizes, trimmedProduct } from "./extents.js";
import {
  inputGather,
  outputIndex,
  outputScatter,
  type Steps,
  sizesRead,
  weightGather,
} from "./gather.js";
import { convWgslShortlist } from "./shortlists.js";
import { gemmLayoutOf, type Implicit, implicitOf } from "./signature.js";
import { implicitGemm } from "./variant.js";

type Specialised = Implicit & { readonly shaderF16: boolean };

function specialise(problem: ConvProblem, device: DeviceInfo): Specialised | undefined {
  const implicit = implicitOf(problem, 4);
  if (!implicit) return undefined;
  const whole = (vector: number): number => (vector === 4 ? 4 : 1);
  return Object.assign(implicit, {
    vectorA: whole(implicit.vectorA),
    vectorB: whole(implicit.vectorB),
    shaderF16: problem.type === "f16" && device.features.includes("shader-f16"),
  });
}

function hasFeatures({ shaderF16 }: Specialised): Predicate {
  return shaderF16 ? includes("device.features", "shader-f16") : always;
}

function asGemm(specialised: Specialised): GemmSignature {
  return Object.assign(gemmLayoutOf(specialised), { aligned: "none" });
}

function declare(steps: Steps): string[] {
  return Object.entries(steps).map(([name, value]) => `let ${name} = ${value};`);
}

/** Runs of four numbers, with zeros in place of the padding and of those outside the product. */
function gatherReader(specialised: Specialised, factor: Factor, along?: Direction): Reader {
  const { type, shaderF16, vectorA, vectorB } = specialised;
  const [buffer, name, extent, vector, { line, split, element, inside }] =
    factor === "A"
      ? ["weights", "Weights", "m", vectorA, weightGather(specialised)]
      : ["input", "Input", "n", vectorB, inputGather(specialised)];
  const contiguous = contiguousDirection(asGemm(specialised), factor);
  const direction = along ?? contiguous;
  const vectors = vector === 4 && direction === contiguous;
  const array = numberArray({ buffer, type, shaderF16, vectors });
  const next = (step: number): string =>
    direction === "outer" ? `${plus("outer", step)}, depth` : `outer, ${plus("depth", step)}`;
  const source = code`
    ${array.source}

    fn ${vectors ? `fetch${factor}` : `gather${name}`}(outer: u32, depth: u32) -> Raw${name} {
      let product = matrix;
      ${declare(line)}
      ${declare(split)}
      ${declare(element)}
      var run: Raw${name};
      if (outer < problem.${extent} && depth < problem.k${inside && ` && ${inside}`}) { run = load${name}(index); }
      return run;
    }

    alias Run${factor} = ${vectors ? `Raw${name}` : "vec4f"};
    ${
      !vectors &&
      code`
        fn fetch${factor}(outer: u32, depth: u32) -> Run${factor} {
          return vec4f(
            ${times(4, (step) => `decode${name}(gather${name}(${next(step)})),`)}
          );
        }`
    }`;
  const quad = (run: string): string => (vectors ? `decode${name}(${run})` : run);
  return { bindings: array.bindings, source, factor, direction, length: 4, quad };
}

function outputWriter(specialised: Specialised): ShaderPart {
  const { type, shaderF16, bias, residual } = specialised;
  const vectors = specialised.vectorC === 4;
  const arrays = ["output", ...(bias ? ["bias"] : []), ...(residual ? ["residual"] : [])].map(
    (buffer) => numberArray({ buffer, type, shaderF16, vectors, writable: buffer === "output" }),
  );
  const activation = activationFunction(specialised.activation, vectors);
  const { steps, inside } = outputScatter(specialised);
  const source = code`
    ${arrays.map((array) => array.source).join("\n\n")}

    alias Value = ${vectors ? "vec4f" : "f32"};
    ${activation}

    fn ${vectors ? "finish" : "finishOne"}(row: u32, column: u32, sum: Value) {
      let product = matrix;
      ${declare(steps)}
      ${inside && `if (!(${inside})) { return; }`}
      let channel = group * problem.m + row;
      let index = ${outputIndex(specialised)};
      var value = sum;
      ${bias && "value += decodeBias(loadBias(channel));"}
      ${residual && "value += decodeResidual(loadResidual(index));"}
      storeOutput(index, ${activation ? "activate(value)" : "value"});
    }

    ${!vectors && finishSingly()}`;
  return { bindings: arrays.flatMap((array) => array.bindings), source };
}

function convProduct(specialised: Specialised): Product {
  const u32 = {
    m: "m",
    n: "n",
    k: "k",
    batch: "products",
    ...fieldsNamed(sizesRead(specialised).join(" ")),
  };
  return {
    encoding: specialised,
    derived: productSizes(specialised),
    uniforms: { u32, f32: specialised.activation === "clip" ? fieldsNamed("clipMin clipMax") : {} },
    writer: outputWriter(specialised),
    canSplit: true,
  };
}

/** A small layer waits for memory once in each step, so it gains from fewer and deeper ones. */
function withDeeperSteps(space: SpaceDefinition): SpaceDefinition {
  const { tileK = [] } = space.parameters;
  return tileK.includes(32)
    ? { ...space, parameters: { ...space.parameters, tileK: [...tileK, 64] } }
    : space;
}

/** Past this many pixels, the tiled kernel always wins. */
const mostThinPixels = 64;

export const wgslVariants: readonly DefinedVariant<ConvProblem>[] = [
  defineVariant(
    implicitGemm(tiled, {
      name: "wgslTiled",
      specialise,
      asGemm,
      adaptSpace: withDeeperSteps,
      shortlist: convWgslShortlist,
      fits: (tiling, specialised) => and(hasFeatures(specialised), fitsTiling(tiling)),
      emit: (tiling, specialised) =>
        emitTiled(tiling, convProduct(specialised), [
          gatherReader(specialised, "A"),
          gatherReader(specialised, "B"),
        ]),
    }),
  ),
  defineVariant(
    implicitGemm(thin, {
      name: "wgslThin",
      specialise: (problem, device) =>
        trimmedProduct(problem).n > mostThinPixels ? undefined : specialise(problem, device),
      asGemm,
      fits: (lanes, specialised) => and(hasFeatures(specialised), fitsLanes(lanes)),
      emit: (lanes, specialised) =>
        emitThin(lanes, convProduct(specialised), [
          gatherReader(specialised, "A"),
          gatherReader(specialised, "B", "depth"),
        ]),
    }),
  ),
];
