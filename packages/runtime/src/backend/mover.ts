/**
 * Copies any bytes on WebGPU. Its own copy moves whole words only, needs usage flags that the
 * caller's buffers may lack, and cannot go inside the caller's pass.
 */
import type { Argument, BufferRange, Dispatch, Program } from "@kernelpick/gpu-backend";

/** The coarsest alignment that WebGPU may ask of a binding. */
export const bindingAlignment = 256;

const threads = 128;
/** Within every device's limits on a binding and on a grid. */
const chunkBytes = 2 ** 24;

/** The first and last words are masked, since they may hold bytes of a neighbour's. */
export const moverSource = `struct Bytes { inputStart: i32, outputStart: i32, count: i32 }
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<uniform> bytes: Bytes;

fn load(word: i32) -> u32 { return input[clamp(word, 0, i32(arrayLength(&input)) - 1)]; }

@compute @workgroup_size(${threads})
fn moveWord(@builtin(global_invocation_id) id: vec3u) {
  let word = bytes.outputStart / 4 + i32(id.x);
  let first = 4 * word - bytes.outputStart;
  if (first >= bytes.count) { return; }

  let origin = bytes.inputStart + first;
  let shift = u32(8 * (origin & 3));
  var value = load(origin >> 2) >> shift;
  if (shift > 0) { value |= load((origin >> 2) + 1) << (32 - shift); }

  let before = u32(8 * max(0, -first));
  let after = u32(8 * max(0, first + 4 - bytes.count));
  let mask = (~0u << before) & (~0u >> after);
  if (mask != ~0u) { value = (value & mask) | (output[word] & ~mask); }
  output[word] = value;
}`;

/** The range, widened to start where a binding may. */
export function widened({ buffer, offset, bytes }: BufferRange): BufferRange {
  const lead = offset % bindingAlignment;
  return { buffer, offset: offset - lead, bytes: bytes + lead };
}

export function moves(program: Program, from: BufferRange, to: BufferRange): Dispatch[] {
  return Array.from({ length: Math.ceil(from.bytes / chunkBytes) }, (_, chunk): Dispatch => {
    const done = chunk * chunkBytes;
    const bytes = Math.min(chunkBytes, from.bytes - done);
    const ranges = [from, to].map(({ buffer, offset }) => ({
      range: widened({ buffer, offset: offset + done, bytes }),
    }));
    const scalars = [from.offset % bindingAlignment, to.offset % bindingAlignment, bytes].map(
      (value): Argument => ({ scalar: "i32", value }),
    );
    const groups = Math.ceil(((to.offset % 4) + bytes) / (4 * threads));
    return { program, entry: "moveWord", arguments: [...ranges, ...scalars], grid: [groups, 1, 1] };
  });
}
