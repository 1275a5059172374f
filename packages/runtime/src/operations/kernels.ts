import type { Family } from "@kernelpick/kernels";

/** The part of a family that running its kernels takes. Only threads ask for its work. */
export type Kernels = Omit<Family, "checks" | "work"> & Partial<Pick<Family, "work">>;
