export * from "@kernelpick/runtime";
