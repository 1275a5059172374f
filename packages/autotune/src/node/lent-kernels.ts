/** What a kernel's module gets for `@kernelpick/kernels`, if that is not installed beside it. */
export * from "@kernelpick/kernels";
