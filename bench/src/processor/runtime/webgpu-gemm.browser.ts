export * from "@kernelpick/runtime/webgpu-gemm";
