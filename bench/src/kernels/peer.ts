import type { Testbed } from "@kernelpick/autotune";
import type { Device } from "@kernelpick/gpu-backend";
import type { Kernel, Operand } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type { Needs } from "../suite.js";
import type { Sampler } from "../timing.js";

/** One problem, set up on the device for every side of a race. */
export interface Race {
  readonly device: Device;
  readonly problem: Problem;
  readonly operands: readonly Operand[];
  readonly testbed: Testbed;
  readonly cache: "cold" | "warm";
  readonly between: boolean;
  readonly sampleMicros: number;
}

/** One side of a race, verified and ready to be timed. */
export interface Contender {
  readonly name: string;
  /** Null for a copy, which solves no problem. */
  readonly relativeError: number | null;
  readonly sample: Sampler;
  dispose?(): unknown;
}

export interface OpenPeer {
  /** Each of the library's ways to solve the problem. Rejects if one gives a wrong result. */
  enter(race: Race): Promise<Contender[]>;
  close?(): void;
}

/** A library that is timed in turns with our kernels. */
export interface Peer {
  readonly needs?: Needs;
  open(problems: readonly Problem[]): Promise<OpenPeer>;
}

/** One of the very inputs that our kernel is timed on. */
export async function readInput({ device, testbed }: Race, name: string): Promise<ArrayBuffer> {
  const range = (await testbed.operands())[name];
  if (!range) throw new Error(`there is no operand "${name}"`);
  return device.read(range);
}

export async function readFloats(race: Race, name: string): Promise<Float32Array> {
  return new Float32Array(await readInput(race, name));
}

/**
 * Compares what a library computed with the float64 reference, and resolves to its relative L2
 * error. A library rounds in its own way, so it is not held to our bound on each element.
 */
export async function verifyOutputs(
  { testbed }: Race,
  name: string,
  outputs: Readonly<Record<string, ArrayBufferView>>,
  allowedError: number,
): Promise<number> {
  const entries = Object.entries(outputs).map(([operand, { buffer, byteOffset, byteLength }]) => [
    operand,
    new Uint8Array(buffer, byteOffset, byteLength),
  ]);
  if (entries.length === 0) throw new Error(`${name} gave no result`);
  const { relativeError, fault } = await testbed.compare(Object.fromEntries(entries));
  if (relativeError <= allowedError) return relativeError;
  throw new Error(`${name} is off by ${relativeError.toExponential(1)}: ${fault ?? "too far"}`);
}

/** Verifies a kernel as the tuner does, and readies it to be timed. */
export async function enterKernel(
  { testbed, sampleMicros }: Pick<Race, "testbed" | "sampleMicros">,
  kernel: Parameters<Testbed["verify"]>[0] & Pick<Kernel, "name">,
): Promise<Contender> {
  const { relativeError, fault } = await testbed.verify(kernel);
  if (fault) throw new Error(`${kernel.name} is wrong: ${fault}`);
  const { sample } = await testbed.time(kernel, sampleMicros);
  return { name: kernel.name, relativeError, sample };
}
