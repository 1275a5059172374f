import type { DeviceInfo } from "../device.js";
import {
  type CeilingKernels,
  forEachChain,
  scalarFlopsPerTurn,
  turnOf,
} from "../instruments/ceiling-kernels.js";

const lanes = 4;

export function ceilingKernels({ features, limits }: DeviceInfo): CeilingKernels {
  const step = (x: string): string =>
    features.includes("relaxed-simd")
      ? `(f32x4.relaxed_madd (local.get $scale) (local.get $scale) (local.get $${x}))`
      : `(f32x4.add (f32x4.mul (local.get $${x}) (local.get $scale)) (local.get $scale))`;
  return {
    source: `(module (import "device" "memory" (memory 1))
      (func (export "multiply") (param $out i32) (param $turns i32) (param $factor f32)
        (local $scale v128) ${forEachChain((x) => `(local $${x} v128)`)}
        (local.set $scale (f32x4.splat (local.get $factor)))
        ${forEachChain((x, index) => `(local.set $${x} (f32x4.splat (f32.const ${index})))`)}
        (loop $turn
          ${turnOf((x) => `(local.set $${x} ${step(x)})`)}
          (br_if $turn (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
        ${forEachChain((x, index) => `(v128.store offset=${16 * index} (local.get $out) (local.get $${x}))`)})
      (func (export "copy") (param $to i32) (param $from i32) (param $vectors i32)
        (memory.copy (local.get $to) (local.get $from) (i32.shl (local.get $vectors) (i32.const 4)))))`,
    threads: 1,
    groups: 1,
    turns: 20_000,
    flopsPerTurn: lanes * scalarFlopsPerTurn,
    copyBytes: Math.min(2 ** 25, limits.bindingBytes),
  };
}
