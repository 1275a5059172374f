/** A copy of an operation's largest input to its largest output: what memory alone allows. */
import type { BufferRange, Command, Device, Language, Program } from "@kernelpick/gpu-backend";
import { type Buffers, type Operand, storageBytes } from "@kernelpick/kernels";
import type { Contender, Peer, Race } from "../kernels/peer.js";

const threads = 256;
const vectorBytes = 16;
/** WebGPU allows few groups along one axis, so the grid has two. */
const mostGroupsX = 256;
const checkedBytes = 2 ** 16;

const sources: Partial<Record<Language, string>> = {
  cuda: `
    extern "C" __global__ void copy(const uint4* input, uint4* output, unsigned count) {
      unsigned at = (blockIdx.y * gridDim.x + blockIdx.x) * ${threads} + threadIdx.x;
      if (at < count) output[at] = input[at];
    }`,
  wgsl: `
    struct Scalars { count: u32 }
    @group(0) @binding(0) var<storage, read> input: array<vec4u>;
    @group(0) @binding(1) var<storage, read_write> output: array<vec4u>;
    @group(0) @binding(2) var<uniform> scalars: Scalars;

    @compute @workgroup_size(${threads})
    fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
      let at = id.y * grid.x * ${threads} + id.x;
      if (at < scalars.count) { output[at] = input[at]; }
    }`,
};

type Copier = (from: BufferRange, to: BufferRange) => Command;

function byKernel(program: Program): Copier {
  return (from, to) => {
    const count = from.bytes / vectorBytes;
    const groups = Math.ceil(count / threads);
    return {
      program,
      entry: "copy",
      arguments: [{ range: from }, { range: to }, { scalar: "u32", value: count }],
      grid: [Math.min(groups, mostGroupsX), Math.ceil(groups / mostGroupsX), 1],
      block: [threads, 1, 1],
    };
  };
}

/** Either of CUDA's two ways may be the faster. WebGPU cannot time its own copy inside a pass. */
async function copiersOf(device: Device): Promise<[string, Copier][]> {
  const source = sources[device.info.language];
  const copiers: [string, Copier][] = [];
  if (source) copiers.push(["a copy of the same bytes", byKernel(await device.compile(source))]);
  if (device.info.backend !== "webgpu") {
    copiers.push([
      "the device's own copy",
      (from, to) => ({ enqueue: () => device.copy(from, to) }),
    ]);
  }
  return copiers;
}

async function enter({ device, operands, testbed, sampleMicros }: Race): Promise<Contender[]> {
  const bytesOf = ({ type, length }: Operand): number => length * storageBytes[type];
  const largest = operands.toSorted((first, second) => bytesOf(second) - bytesOf(first));
  const ends = ["read", "write"].flatMap(
    (wanted) => largest.find(({ access }) => access === wanted) ?? [],
  );
  const bytes = vectorBytes * Math.floor(Math.min(...ends.map(bytesOf)) / vectorBytes);
  const rangesIn = (buffers: Buffers): [BufferRange, BufferRange] =>
    ends.map(({ name }) => ({ ...buffers[name], bytes })) as [BufferRange, BufferRange];
  const readEnd = async ({ buffer, offset }: BufferRange): Promise<Buffer> => {
    const skipped = Math.max(0, bytes - checkedBytes);
    return Buffer.from(
      await device.read({ buffer, offset: offset + skipped, bytes: bytes - skipped }),
    );
  };

  const contenders: Contender[] = [];
  for (const [name, copier] of await copiersOf(device)) {
    const [from, to] = rangesIn(await testbed.operands());
    await device.run([copier(from, to)]);
    if (!(await readEnd(from)).equals(await readEnd(to))) throw new Error(`${name} fell short`);
    const commands = (buffers: Buffers): Command[] => [copier(...rangesIn(buffers))];
    const { sample } = await testbed.time({ commands }, sampleMicros);
    contenders.push({ name, relativeError: null, sample });
  }
  return contenders;
}

export const copy: Peer = { open: async () => ({ enter }) };
