/** npm's FFTs. Each is planned once and works on buffers that it holds, so only the transform is timed. */
import { type Peer, type Race, readFloats } from "../kernels/peer.js";
import { hostPeer, type Loaded } from "./host-peer.js";
import { importPeer, require, versioned } from "./installed.js";

/** Sets up the transform of one complex signal. */
type Prepare = (signal: Float32Array) => { call(): void; output(): Float32Array };

function fftPeer(name: string, open: () => Promise<Prepare>, remark = ""): Peer {
  return hostPeer([name], async () => {
    const prepare = await open();
    async function load(race: Race): Promise<Loaded> {
      const { call, output } = prepare(await readFloats(race, "input"));
      async function read(): Promise<{ output: Float32Array }> {
        call();
        return { output: output() };
      }
      return { call, read };
    }
    return { name: versioned(name) + remark, load };
  });
}

interface Pffft {
  readonly HEAPF32: Float32Array;
  _pffft_new_setup(length: number, kind: number): number;
  _pffft_aligned_malloc(bytes: number): number;
  _pffft_transform_ordered(
    setup: number,
    input: number,
    output: number,
    work: number,
    direction: number,
  ): void;
}

async function openPffft(): Promise<Prepare> {
  const module = await importPeer<{ default(): Promise<Pffft> }>("@echogarden/pffft-wasm/simd");
  const library = await module.default();
  const [complex, forward] = [1, 0];
  return (signal) => {
    const setup = library._pffft_new_setup(signal.length / 2, complex);
    const allocate = (): number => library._pffft_aligned_malloc(signal.byteLength);
    const [input, output, work] = [allocate(), allocate(), allocate()];
    library.HEAPF32.set(signal, input / 4);
    return {
      call: () => library._pffft_transform_ordered(setup, input, output, work, forward),
      output: () => library.HEAPF32.subarray(output / 4, output / 4 + signal.length),
    };
  };
}

interface KissFft {
  readonly ComplexArray: new (length: number) => { asFloat32Array(): Float32Array };
  readonly FFTConfig: new (
    length: number,
    inverse: boolean,
  ) => { work(input: object, output: object): void };
}

async function openKissFft(): Promise<Prepare> {
  // Its loader takes a global fetch to mean a browser, and would ask it for a file's path.
  const { fetch } = globalThis;
  Object.assign(globalThis, { fetch: undefined });
  const { ComplexArray, FFTConfig }: KissFft = require("kissfft-wasm");
  await require("kissfft-wasm/lib/wasm.js").waitLoading();
  Object.assign(globalThis, { fetch });
  return (signal) => {
    const length = signal.length / 2;
    const plan = new FFTConfig(length, false);
    const [input, output] = [new ComplexArray(length), new ComplexArray(length)];
    input.asFloat32Array().set(signal);
    return { call: () => plan.work(input, output), output: () => output.asFloat32Array() };
  };
}

type FftJs = new (length: number) => { transform(output: Float32Array, input: Float32Array): void };

async function openFftJs(): Promise<Prepare> {
  const Plan: FftJs = require("fft.js");
  return (signal) => {
    const [plan, output] = [new Plan(signal.length / 2), new Float32Array(signal.length)];
    return { call: () => plan.transform(output, signal), output: () => output };
  };
}

export const wasmFfts: readonly Peer[] = [
  fftPeer("@echogarden/pffft-wasm", openPffft, " (SIMD)"),
  fftPeer("kissfft-wasm", openKissFft),
  fftPeer("fft.js", openFftJs),
];
