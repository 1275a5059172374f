import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Each source doubles `n` numbers, unless its `fault` says otherwise. */
const sources = {
  wat: `({ fault }) => \`(module (import "device" "memory" (memory 1))
    (func (export "twice") (param $x i32) (param $y i32) (param $n i32) (local $at i32)
      \${{ traps: "unreachable", hangs: "(loop $ever (br $ever))", garbled: "(nonsense" }[fault] ?? ""}
      (local.set $n (i32.add (local.get $n) (i32.const \${{ overruns: 1, skips: -1 }[fault] ?? 0})))
      (loop $next
        (f32.store (i32.add (local.get $y) (local.get $at))
          (f32.mul (f32.load (i32.add (local.get $x) (local.get $at))) (f32.const \${fault === "errs" ? 3 : 2})))
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (br_if $next (i32.lt_u (local.get $at) (i32.shl (local.get $n) (i32.const 2)))))
      \${fault === "overruns" ? "(f32.store (i32.add (local.get $y) (local.get $at)) (f32.const 1))" : ""}))\``,
  wgsl: `({ fault }) => \`
    @group(0) @binding(0) var<storage> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> y: array<f32>;
    @group(0) @binding(2) var<uniform> n: u32;
    @compute @workgroup_size(64) fn twice(@builtin(global_invocation_id) id: vec3u) {
      \${{ garbled: "nonsense", overruns: "y[n] = 1;", hangs: "while (x[0] < 2) { y[id.x] += 1; }" }[fault] ?? ""}
      if (id.x < n - \${fault === "skips" ? 1 : 0}) { y[id.x] = \${fault === "errs" ? 3 : 2} * x[id.x]; }
    }\``,
  cuda: `({ fault }) => \`extern "C" __global__ void twice(const float* x, float* y, unsigned n) {
      unsigned i = blockIdx.x * 64 + threadIdx.x;
      \${{ traps: "y[1ll << 40] = 1;", garbled: "nonsense", overruns: "y[n] = 1;", hangs: "while (*(volatile const float*)x < 2);" }[fault] ?? ""}
      if (i < n - \${fault === "skips" ? 1 : 0}) y[i] = \${fault === "errs" ? 3 : 2} * x[i];
    }\``,
};

// A software GPU ends long loops, so there it is the size of the grid that never ends.
const launches = {
  wat: undefined,
  wgsl: { grid: ["ceil(n / 64)", "65535 if fault == 'hangs' else 1"] },
  cuda: { grid: ["ceil(n / 64)"], block: [64] },
};

/** Writes a module with a kernel for each fault, the first of them its default. Gives its path. */
export function writeFaultyKernels(
  folder: string,
  language: keyof typeof sources,
  faults: string[],
  changes = "",
) {
  const path = join(folder, "twice.tune.mjs");
  writeFileSync(
    path,
    `import { defineKernel } from "@kernelpick/kernels";
    export default defineKernel({
      name: "twice",
      language: "${language}",
      source: ${sources[language]},
      parameters: { fault: ${JSON.stringify(faults)} },
      default: { fault: "${faults[0]}" },
      sizes: ["n"],
      problems: [{ n: 1000 }],
      buffers: { x: { length: "n" }, y: { length: "n", access: "write" } },
      scalars: { n: "u32" },
      launch: ${JSON.stringify(launches[language])},
      reference: ({ x }) => ({ y: x.map((value) => 2 * value) }),
      ${changes}
    });`,
  );
  return path;
}
