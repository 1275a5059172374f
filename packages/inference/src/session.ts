import type { Selector, SelectorJson } from "@kernelpick/selector";
import type { ExternalData } from "./external-data.js";
import type { DataType, DeviceTensor, Feed, Tensor } from "./tensor.js";

/** How to make a session. */
export interface SessionOptions {
  /** The weights that are stored outside the model. */
  readonly externalData?: ExternalData;
  /** Chooses kernels, as `kernelpick tune` has learnt to. */
  readonly selector?: Selector | SelectorJson;
}

/** One of a model's inputs or outputs. */
export interface TensorDeclaration {
  /** Its name. */
  readonly name: string;
  /** The type of its elements. */
  readonly type: DataType;
  /** Its extents: a number where one is fixed, and otherwise a name or a formula. */
  readonly shape: readonly (number | string)[];
}

/** A tensor for each of a model's inputs. */
export type Feeds = Readonly<Record<string, Feed>>;

/** What to give back from a run. */
export interface RunOptions<Kept extends string = string> {
  /** The outputs that are wanted; all of them by default. */
  readonly outputs?: readonly string[];
  /** The outputs that stay on the device, such as a cache of keys that will be fed back. */
  readonly keepOnDevice?: readonly Kept[];
}

/** A run's outputs. Those that were kept are on the device, and the rest on the host. */
export type Outputs<Kept extends string = never> = string extends Kept
  ? Record<string, Tensor | DeviceTensor>
  : Record<Kept, DeviceTensor> & Record<string, Tensor>;

/** One kernel call of a run, or one operator that ran on the host. */
export interface StepProfile {
  /** The name of the model's node that it completes. */
  readonly label: string;
  /** The kernel's operation, or on the host the ONNX operator. */
  readonly op: string;
  /** The problem's text, as `kernelpick tune` takes it. */
  readonly problem?: string;
  /** The kernel's name. */
  readonly kernel?: string;
  /** How many kernel launches it takes. */
  readonly dispatches: number;
  /** Its time by itself, with its operands as warm as a repetition leaves them. */
  readonly micros: number;
  /** Whether it ran on the host, which makes the host wait for the device. */
  readonly isOnHost: boolean;
}

/** Where one run's time and memory go. */
export interface Profile {
  /** In order. */
  readonly steps: readonly StepProfile[];
  /** The most that the session's weights, activations and caches have taken on the device. */
  readonly peakBytes: number;
}

/** How long to tune. */
export interface TuningOptions {
  /** Bounds the whole search. */
  readonly budgetSeconds: number;
  /** Aborting ends it early, with the best so far. */
  readonly signal?: AbortSignal;
}

/** A model that is ready to run on one device. */
export interface Session {
  /** What a run must be given. */
  readonly inputs: readonly TensorDeclaration[];
  /** What a run gives. */
  readonly outputs: readonly TensorDeclaration[];
  /**
   * Runs the model. Runs take place in the order that they are asked for. Leave the inputs' arrays
   * and buffers alone until the promise settles.
   */
  run<Kept extends string = never>(
    feeds: Feeds,
    options?: RunOptions<Kept>,
  ): Promise<Outputs<NoInfer<Kept>>>;
  /** Runs the model, and times each of its steps. */
  profile(feeds: Feeds): Promise<Profile>;
  /**
   * Searches for faster kernels for the sizes that runs have had, and uses them from then on. A
   * browser remembers them for later sessions of this model. It resolves to the selector, unless
   * nothing could be measured in the time.
   */
  tune(options: TuningOptions): Promise<Selector | undefined>;
  /** Waits for the runs that were asked for, and frees everything, kept outputs too. */
  release(): Promise<void>;
}
