import { DeviceError, type DeviceFault } from "@kernelpick/gpu-backend";
import type { TrialExecutor } from "./trial-executor.js";

export type Method = keyof TrialExecutor;

export interface Request {
  readonly id: number;
  readonly method: Method;
  readonly parameters: readonly unknown[];
}

/** An error as it crosses from the worker. */
export interface Thrown {
  readonly message: string;
  readonly fault?: DeviceFault;
  readonly badInput?: boolean;
}

export type Reply = { readonly id: number } & ({ result: unknown } | { error: Thrown });

/** Carries out a request, in the worker. */
export async function answer(executor: Promise<TrialExecutor>, request: Request): Promise<Reply> {
  const { id, method, parameters } = request;
  try {
    const opened = await executor;
    return { id, result: await Reflect.apply(opened[method], opened, parameters) };
  } catch (error) {
    const { message = String(error), badInput } = Object(error) as Partial<Thrown>;
    const fault = error instanceof DeviceError ? error.fault : undefined;
    return { id, error: { message, fault, badInput } };
  }
}

/** The error that a reply stands for, in the supervisor. */
export function revive({ message, fault, badInput }: Thrown): Error {
  return fault ? new DeviceError(fault, message) : Object.assign(new Error(message), { badInput });
}
