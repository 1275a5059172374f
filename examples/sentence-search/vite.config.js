// Cross-origin isolation lets WebAssembly use threads.
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default {
  base: "./",
  preview: { headers },
  worker: { format: "es" },
  // Needed only because kernelpick is linked from the checkout, and not installed.
  resolve: { dedupe: ["onnxruntime-web"] },
};
