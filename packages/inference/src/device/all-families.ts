/** Imported on demand, so that a page which uses WebGPU does not load the other languages. */
export { builtInFamilies } from "@kernelpick/kernels";
