// Runs a language model's bf16 linear layers on tuned kernels, and keeps cuBLAS for the rest.
// docs/guides/production.md says how to make tuned.h.
//   nvcc -O2 linear.cpp -lcuda -lnvrtc -lcublas
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "tuned.h"

struct Layer { int outputs, inputs, tokens; };
using Bfloat = uint16_t;

static cublasHandle_t cublas;
static cudaStream_t stream;
static kernelpick_launcher launcher;
static kernelpick_workspace workspace = {nullptr, 128 << 20};

static void require(bool holds, const char *failure) {
  if (holds) return;
  fprintf(stderr, "%s\n", failure);
  exit(1);
}

static void with_cublas(Layer layer, const Bfloat *weights, const Bfloat *x, Bfloat *y) {
  const float one = 1, zero = 0;
  require(!cublasGemmEx(cublas, CUBLAS_OP_T, CUBLAS_OP_N, layer.outputs, layer.tokens, layer.inputs,
                        &one, weights, CUDA_R_16BF, layer.inputs, x, CUDA_R_16BF, layer.inputs, &zero,
                        y, CUDA_R_16BF, layer.outputs, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
          "cuBLAS failed");
}

// This function is all that an application needs. The rest verifies and times it.
static bool with_kernelpick(Layer layer, const Bfloat *weights, const Bfloat *x, Bfloat *y) {
  const kernelpick_gemm_problem problem = kernelpick_gemm(
      layer.outputs, layer.tokens, layer.inputs, 1, KERNELPICK_BF16, KERNELPICK_T, KERNELPICK_N);
  const kernelpick_status status =
      kernelpick_run_gemm(&launcher, &problem, weights, x, y, nullptr, workspace, stream);
  require(status != kernelpick_failed, launcher.error);
  if (status == kernelpick_not_covered) with_cublas(layer, weights, x, y);
  return status == kernelpick_ran;
}

static double value_of(Bfloat bits) {
  const uint32_t word = uint32_t(bits) << 16;
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

// Relative L2 error against float64, on outputs spread over the whole result.
static double error_of(Layer layer, const Bfloat *weights, const Bfloat *x, const Bfloat *device_y) {
  std::vector<Bfloat> y(size_t(layer.outputs) * layer.tokens);
  cudaMemcpy(y.data(), device_y, 2 * y.size(), cudaMemcpyDeviceToHost);
  double error = 0, norm = 0;
  for (size_t index = 0; index < y.size(); index += y.size() / 2048 | 1) {
    const Bfloat *row = weights + index % layer.outputs * layer.inputs;
    const Bfloat *token = x + index / layer.outputs * layer.inputs;
    double sum = 0;
    for (int input = 0; input < layer.inputs; input++) sum += value_of(row[input]) * value_of(token[input]);
    error += std::pow(value_of(y[index]) - sum, 2);
    norm += sum * sum;
  }
  return std::sqrt(error / norm);
}

template <typename Call> static cudaGraphExec_t graph_of(int calls, Call call) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int index = 0; index < calls; index++) call(index);
  require(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&executable, graph), "capture failed");
  return executable;
}

static float micros_of(cudaGraphExec_t graph) {
  static cudaEvent_t start, end;
  if (!start) cudaEventCreate(&start), cudaEventCreate(&end);
  float milliseconds;
  cudaEventRecord(start, stream), cudaGraphLaunch(graph, stream), cudaEventRecord(end, stream);
  require(!cudaEventSynchronize(end), "a kernel failed");
  cudaEventElapsedTime(&milliseconds, start, end);
  return 1000 * milliseconds;
}

int main() {
  // Random numbers between 1/4 and 1, of either sign: the tokens, and then room for the weights.
  const size_t token_elements = 1 << 24, weight_elements = 1 << 27;
  std::vector<Bfloat> numbers(token_elements + weight_elements);
  std::minstd_rand random;
  for (Bfloat &number : numbers) number = 0x3e80 + (random() >> 8 & 0x80ff);
  Bfloat *x, *y;
  require(!cudaMalloc(&x, 2 * numbers.size()) && !cudaMalloc(&y, 2 * token_elements) &&
          !cudaMalloc(&workspace.memory, workspace.bytes), "there is no GPU with room");
  cudaMemcpy(x, numbers.data(), 2 * numbers.size(), cudaMemcpyHostToDevice);
  cudaStreamCreate(&stream), cublasCreate(&cublas), cublasSetStream(cublas, stream);
  void *room_for_cublas;
  cudaMalloc(&room_for_cublas, 32 << 20), cublasSetWorkspace(cublas, room_for_cublas, 32 << 20);
  cudaMemset(workspace.memory, 0, workspace.bytes);
  kernelpick_open(&launcher);

  std::vector<Layer> layers;
  for (Layer layer : {Layer{4096, 4096}, {1024, 4096}, {14336, 4096}, {4096, 14336}})
    for (int tokens : {1, 8, 300, 616}) layers.push_back({layer.outputs, layer.inputs, tokens});
  double logarithms = 0;
  for (Layer layer : layers) {
    // Each call finds its weights out of the cache, as in a model.
    const size_t size = size_t(layer.outputs) * layer.inputs, sets = weight_elements / size;
    const auto weights = [&](int call) { return token_elements + call % sets * size; };
    const int calls = std::max<int>(8, sets), rounds = 9;
    bool covered = false;
    const auto theirs = graph_of(calls, [&](int call) { with_cublas(layer, x + weights(call), x, y); });
    const auto ours = graph_of(calls, [&](int call) { covered = with_kernelpick(layer, x + weights(call), x, y); });
    float their_times[rounds], our_times[rounds];
    for (int round = 0; round < rounds; round++) {
      their_times[round] = micros_of(theirs) / calls;
      cudaMemsetAsync(y, 0xff, 2 * size_t(layer.outputs) * layer.tokens, stream);
      our_times[round] = micros_of(ours) / calls;
    }
    std::sort(their_times, their_times + rounds), std::sort(our_times, our_times + rounds);
    const double error = error_of(layer, &numbers[weights(calls - 1)], numbers.data(), y);
    printf("%6d x %5d %4d tokens: %7.1f us, cuBLAS %7.1f us, error %.1e%s\n", layer.outputs, layer.inputs,
           layer.tokens, our_times[rounds / 2], their_times[rounds / 2], error, covered ? "" : "  not covered");
    require(error < 1.0 / 128, "the result is wrong");
    logarithms += std::log(their_times[rounds / 2] / our_times[rounds / 2]);
  }
  printf("Geometric mean: %.2f times cuBLAS's speed\n", std::exp(logarithms / layers.size()));
  kernelpick_close(&launcher);
}
