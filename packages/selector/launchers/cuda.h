// The part of a C launcher that is the same for every selector. It is C99 and C++11.
// These lines stand in for what is generated, so that the file can be compiled by itself.
#include <cuda.h>
#include <nvrtc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNELPICK_ARCHITECTURE_ "sm_90a"
enum { kernelpick_capability = 90, kernelpick_source_count = 1 };
extern const char *const kernelpick_sources[];

// The export starts here.
typedef enum {
  kernelpick_ran,         // The kernel is on the stream.
  kernelpick_not_covered, // Nothing was done: call what you called before.
  kernelpick_failed       // The launcher's error says why.
} kernelpick_status;

enum { kernelpick_counter_bytes = 65536 };

// Device memory for one stream's calls, aligned to 256 bytes. Zero it once, and lend it to
// nothing else: it starts with counters that kernels expect at zero, and leave so.
typedef struct {
  void *memory;
  size_t bytes;
} kernelpick_workspace;

// For one context, and one thread at a time.
typedef struct {
  bool suits; // Whether the card is of the architecture that was tuned.
  double units;
  CUmodule modules[kernelpick_source_count];
  char error[512];
} kernelpick_launcher;

// One call in the making. It is gone through twice: to check it and size it, and then to launch.
typedef struct {
  kernelpick_launcher *launcher;
  kernelpick_status status;
  CUmodule module; // NULL the first time.
  CUstream stream;
  CUdeviceptr slots[32], workspace;
  size_t counted, used;
  int slot_count, argument_count, rank, windows;
  cuuint64_t extents[5], strides[5];
  cuuint32_t box[5], steps[5];
  int lower[3], upper[3];
  void *arguments[64];
  char values[65 * 128];
} kernelpick_run;

static inline bool kernelpick_check(kernelpick_run *run, CUresult result) {
  const char *text = "unknown error";
  if (result != CUDA_SUCCESS && run->status == kernelpick_ran) {
    cuGetErrorString(result, &text);
    snprintf(run->launcher->error, sizeof run->launcher->error, "CUDA: %s", text);
    run->status = kernelpick_failed;
  }
  return run->status == kernelpick_ran;
}

static inline bool kernelpick_is_live(const kernelpick_run *run) {
  return run->module && run->status == kernelpick_ran;
}

// Room for the next argument, aligned for the largest: a tensor map.
static inline void *kernelpick_argument(kernelpick_run *run) {
  char *first = run->values + (-(uintptr_t)run->values & 127);
  run->arguments[run->argument_count] = first + 128 * run->argument_count;
  return run->arguments[run->argument_count++];
}

static inline CUdeviceptr kernelpick_address(kernelpick_run *run, double slot) {
  const CUdeviceptr address = run->slots[(int)slot];
  if (!address || address % 256) run->status = kernelpick_not_covered;
  return address;
}

static inline void kernelpick_step_scratch(kernelpick_run *run, double bytes, double zeroed) {
  size_t *used = zeroed ? &run->counted : &run->used;
  run->slots[run->slot_count++] = run->workspace + *used;
  *used += ((size_t)bytes + 255) / 256 * 256;
  if (run->counted > kernelpick_counter_bytes) run->status = kernelpick_not_covered;
}

static inline void kernelpick_step_buffer(kernelpick_run *run, double slot, double offset, double bytes) {
  const CUdeviceptr address = kernelpick_address(run, slot) + (CUdeviceptr)offset;
  memcpy(kernelpick_argument(run), &address, sizeof address);
  (void)bytes;
}

// The low bytes come first, so one form serves integers of every width.
static inline void kernelpick_step_integer(kernelpick_run *run, double value) {
  const int64_t whole = (int64_t)value;
  memcpy(kernelpick_argument(run), &whole, sizeof whole);
}

static inline void kernelpick_step_single(kernelpick_run *run, double value) {
  const float single = (float)value;
  memcpy(kernelpick_argument(run), &single, sizeof single);
}

static inline void kernelpick_step_real(kernelpick_run *run, double value) {
  memcpy(kernelpick_argument(run), &value, sizeof value);
}

static inline void kernelpick_step_axis(kernelpick_run *run, double extent, double stride, double box) {
  run->extents[run->rank] = (cuuint64_t)extent;
  run->strides[run->rank] = (cuuint64_t)stride;
  run->steps[run->rank] = 1;
  run->box[run->rank++] = (cuuint32_t)box;
}

static inline void kernelpick_step_window(kernelpick_run *run, double lower, double upper, double step) {
  run->lower[run->windows] = (int)lower;
  run->upper[run->windows] = (int)upper;
  run->steps[++run->windows] = (cuuint32_t)step;
}

static inline void kernelpick_step_map(kernelpick_run *run, double slot, double bytes, double swizzle) {
  CUtensorMap *map = (CUtensorMap *)kernelpick_argument(run);
  void *address = (void *)(uintptr_t)kernelpick_address(run, slot);
  const int rank = run->rank, windows = run->windows;
  // The unsigned types and the swizzles are numbered in order of their sizes.
  const CUtensorMapDataType type = (CUtensorMapDataType)(int)(bytes / 2);
  const CUtensorMapSwizzle mode = (CUtensorMapSwizzle)(swizzle == 128 ? 3 : (int)(swizzle / 32));
  run->rank = run->windows = 0;
  if (!kernelpick_is_live(run)) return;
  kernelpick_check(run, windows
      ? cuTensorMapEncodeIm2col(
            map, type, rank, address, run->extents, run->strides + 1, run->lower, run->upper,
            run->box[0], run->box[1], run->steps, CU_TENSOR_MAP_INTERLEAVE_NONE, mode,
            CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)
      : cuTensorMapEncodeTiled(
            map, type, rank, address, run->extents, run->strides + 1, run->box, run->steps,
            CU_TENSOR_MAP_INTERLEAVE_NONE, mode,
            CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
}

static inline void kernelpick_step_launch(
    kernelpick_run *run, const char *entry, double grid_x, double grid_y, double grid_z,
    unsigned block_x, unsigned block_y, unsigned block_z, double cluster_x, double cluster_y,
    double cluster_z, double shared_bytes, double overlaps) {
  int driver_version = 0;
  CUfunction function;
  CUlaunchAttribute attributes[2];
  CUlaunchConfig config = {(unsigned)grid_x, (unsigned)grid_y, (unsigned)grid_z, block_x, block_y,
                           block_z, (unsigned)shared_bytes, run->stream, attributes, 0};
  run->argument_count = 0;
  if (!kernelpick_is_live(run)) return;
  memset(attributes, 0, sizeof attributes);
  if (cluster_x * cluster_y * cluster_z > 1) {
    CUlaunchAttribute *cluster = &attributes[config.numAttrs++];
    cluster->id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    cluster->value.clusterDim.x = (unsigned)cluster_x;
    cluster->value.clusterDim.y = (unsigned)cluster_y;
    cluster->value.clusterDim.z = (unsigned)cluster_z;
  }
  // A driver before CUDA 12.3 cannot capture overlapped launches in a graph.
  if (overlaps && !cuDriverGetVersion(&driver_version) && driver_version >= 12030) {
    CUlaunchAttribute *overlap = &attributes[config.numAttrs++];
    overlap->id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    overlap->value.programmaticStreamSerializationAllowed = 1;
  }
  if (!kernelpick_check(run, cuModuleGetFunction(&function, run->module, entry))) return;
  if (shared_bytes > 0 && !kernelpick_check(run, cuFuncSetAttribute(
      function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)shared_bytes))) return;
  kernelpick_check(run, cuLaunchKernelEx(&config, function, run->arguments, NULL));
}

static inline void kernelpick_begin(
    kernelpick_run *run, kernelpick_launcher *launcher, const void *const *buffers, int count) {
  memset(run, 0, offsetof(kernelpick_run, values));
  run->launcher = launcher;
  run->workspace = 256;
  run->used = kernelpick_counter_bytes;
  while (run->slot_count < count) {
    run->slots[run->slot_count] = buffers ? (uintptr_t)buffers[run->slot_count] : 256;
    run->slot_count++;
  }
}

static inline void kernelpick_compile(kernelpick_run *run, int source) {
  static const char *const options[] = {"--gpu-architecture=" KERNELPICK_ARCHITECTURE_, "--std=c++17"};
  nvrtcProgram program = NULL;
  size_t bytes = 0;
  char *cubin = NULL;
  nvrtcResult result = nvrtcCreateProgram(&program, kernelpick_sources[source], NULL, 0, NULL, NULL);
  if (!result) result = nvrtcCompileProgram(program, 2, options);
  if (!result) result = nvrtcGetCUBINSize(program, &bytes);
  if (!result) result = (cubin = (char *)malloc(bytes)) ? nvrtcGetCUBIN(program, cubin) : NVRTC_ERROR_OUT_OF_MEMORY;
  if (result) {
    snprintf(run->launcher->error, sizeof run->launcher->error, "%s", nvrtcGetErrorString(result));
    run->status = kernelpick_failed;
  } else {
    // Loading is no work of the stream's, so it may happen while that is being captured.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cuThreadExchangeStreamCaptureMode(&mode);
    kernelpick_check(run, cuModuleLoadData(&run->launcher->modules[source], cubin));
    cuThreadExchangeStreamCaptureMode(&mode);
  }
  free(cubin);
  if (program) nvrtcDestroyProgram(&program);
}

// Turns a call that has been checked into one that launches. False if it is not to go ahead.
static inline bool kernelpick_commit(
    kernelpick_run *run, int source, int buffer_count, kernelpick_workspace workspace, CUstream stream) {
  kernelpick_launcher *launcher = run->launcher;
  if (run->status != kernelpick_ran) return false;
  if (run->used > workspace.bytes || (uintptr_t)workspace.memory % 256) {
    snprintf(launcher->error, sizeof launcher->error,
             "the workspace needs %zu bytes, aligned to 256", run->used);
    run->status = kernelpick_failed;
    return false;
  }
  if (!launcher->modules[source]) kernelpick_compile(run, source);
  run->module = launcher->modules[source];
  run->stream = stream;
  run->workspace = (uintptr_t)workspace.memory;
  run->counted = 0;
  run->used = kernelpick_counter_bytes;
  run->slot_count = buffer_count;
  return run->status == kernelpick_ran;
}

// Starts a launcher for the current context. With none, or another kind of card, it covers nothing.
static inline void kernelpick_open(kernelpick_launcher *launcher) {
  CUdevice device;
  int major = 0, minor = 0, units = 0;
  memset(launcher, 0, sizeof *launcher);
  if (cuCtxGetDevice(&device) != CUDA_SUCCESS) return;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  cuDeviceGetAttribute(&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  launcher->suits = 10 * major + minor == kernelpick_capability;
  launcher->units = units;
}

static inline void kernelpick_close(kernelpick_launcher *launcher) {
  for (int source = 0; source < kernelpick_source_count; source++) {
    if (launcher->modules[source]) cuModuleUnload(launcher->modules[source]);
  }
  memset(launcher, 0, sizeof *launcher);
}
