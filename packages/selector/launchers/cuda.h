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
#include <sys/stat.h>
#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif

#define KERNELPICK_ARCHITECTURE_ "sm_90a"
enum { kernelpick_capability = 90, kernelpick_source_count = 1 };
extern const char *const kernelpick_sources[];

// The export starts here.
typedef enum {
  kernelpick_ran,         // The kernel is on the stream.
  kernelpick_not_covered, // Nothing was done: call what you called before.
  kernelpick_failed       // The launcher's error says why.
} kernelpick_status;

enum { kernelpick_counter_bytes = 65536, kernelpick_error_bytes = 4096, kernelpick_most_threads = 16 };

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
  bool tried[kernelpick_source_count];
  char error[kernelpick_error_bytes];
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

static inline bool kernelpick_succeeded(kernelpick_launcher *launcher, CUresult result, const char *failure) {
  const char *text = NULL;
  if (result == CUDA_SUCCESS) return true;
  cuGetErrorString(result, &text);
  snprintf(launcher->error, sizeof launcher->error, "%s: %s (CUDA error %d)", failure,
           text ? text : "unknown error", (int)result);
  return false;
}

static inline bool kernelpick_check(kernelpick_run *run, CUresult result) {
  if (run->status == kernelpick_ran && !kernelpick_succeeded(run->launcher, result, "cannot launch a kernel")) {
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

// FNV-1a.
static inline uint64_t kernelpick_hash(uint64_t hash, const void *data, size_t bytes) {
  for (size_t at = 0; at < bytes; at++) hash = (hash ^ ((const unsigned char *)data)[at]) * 0x100000001b3;
  return hash;
}

// Where a source's cubin is kept, in a folder that is made if need be. False if there is no such place.
static inline bool kernelpick_cache_path(const char *source, char *path, size_t room) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  int version[2] = {0, 0};
  nvrtcVersion(&version[0], &version[1]);
  const bool is_named = cache && *cache;
  if (!is_named && !home) return false;
  const int length = snprintf(
      path, room, "%s%s/kernelpick/%s-nvrtc%d.%d-%016llx", is_named ? cache : home, is_named ? "" : "/.cache",
      KERNELPICK_ARCHITECTURE_, version[0], version[1],
      (unsigned long long)kernelpick_hash(0xcbf29ce484222325, source, strlen(source)));
  if (length < 0 || (size_t)length >= room) return false;
#ifndef _WIN32
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(path, 0700);
  }
#endif
  return true;
}

// A kept cubin follows its length and its hash, so one that is damaged or half written is not taken.
static inline char *kernelpick_read_cubin(const char *path) {
  uint64_t head[2];
  char *cubin = NULL;
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  if (fread(head, sizeof head, 1, file) == 1 && head[0] < 1u << 30) cubin = (char *)malloc(head[0]);
  if (cubin && (fread(cubin, head[0], 1, file) != 1 || kernelpick_hash(1, cubin, head[0]) != head[1])) {
    free(cubin);
    cubin = NULL;
  }
  fclose(file);
  return cubin;
}

static inline void kernelpick_write_cubin(const char *path, const char *cubin, size_t bytes) {
  const uint64_t head[2] = {bytes, kernelpick_hash(1, cubin, bytes)};
  FILE *file = fopen(path, "wb");
  if (!file) return;
  if (fwrite(head, sizeof head, 1, file)) fwrite(cubin, bytes, 1, file);
  fclose(file);
}

// Gives NULL if it fails, and then `error` has the compiler's log.
static inline char *kernelpick_compile(const char *source, size_t *bytes, char *error) {
  static const char *const options[] = {"--gpu-architecture=" KERNELPICK_ARCHITECTURE_, "--std=c++17"};
  nvrtcProgram program = NULL;
  char *cubin = NULL;
  nvrtcResult result = nvrtcCreateProgram(&program, source, NULL, 0, NULL, NULL);
  if (!result) result = nvrtcCompileProgram(program, 2, options);
  if (!result) result = nvrtcGetCUBINSize(program, bytes);
  if (!result) result = (cubin = (char *)malloc(*bytes)) ? nvrtcGetCUBIN(program, cubin) : NVRTC_ERROR_OUT_OF_MEMORY;
  if (result) {
    char *log = program && !nvrtcGetProgramLogSize(program, bytes) ? (char *)malloc(*bytes) : NULL;
    snprintf(error, kernelpick_error_bytes, "%s\n%s", nvrtcGetErrorString(result),
             log && !nvrtcGetProgramLog(program, log) ? log : "");
    free(log);
    free(cubin);
    cubin = NULL;
  }
  if (program) nvrtcDestroyProgram(&program);
  return cubin;
}

// A source's cubin, from the cache on disk or by compiling it. Several threads may do this at once.
static inline char *kernelpick_build(int source, char *error) {
  char path[4096];
  size_t bytes = 0;
  const bool has_cache = kernelpick_cache_path(kernelpick_sources[source], path, sizeof path);
  char *cubin = has_cache ? kernelpick_read_cubin(path) : NULL;
  if (cubin) return cubin;
  cubin = kernelpick_compile(kernelpick_sources[source], &bytes, error);
  if (cubin && has_cache) kernelpick_write_cubin(path, cubin, bytes);
  return cubin;
}

// Makes a source's module of its cubin, if it has one, and frees that. A source is tried only once.
static inline bool kernelpick_load(kernelpick_launcher *launcher, int source, char *cubin) {
  launcher->tried[source] = true;
  if (!cubin) return false;
  // Loading is no work of the stream's, so it may happen while that is being captured.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  cuThreadExchangeStreamCaptureMode(&mode);
  const CUresult result = cuModuleLoadData(&launcher->modules[source], cubin);
  cuThreadExchangeStreamCaptureMode(&mode);
  free(cubin);
  return kernelpick_succeeded(launcher, result, "cannot load a kernel");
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
  // A kernel that cannot be built fails once, and from then on its problems are not covered.
  if (!launcher->tried[source] && !kernelpick_load(launcher, source, kernelpick_build(source, launcher->error))) {
    run->status = kernelpick_failed;
  } else if (!launcher->modules[source]) {
    run->status = kernelpick_not_covered;
  }
  run->module = launcher->modules[source];
  run->stream = stream;
  run->workspace = (uintptr_t)workspace.memory;
  run->counted = 0;
  run->used = kernelpick_counter_bytes;
  run->slot_count = buffer_count;
  return run->status == kernelpick_ran;
}

// Starts a launcher for the current context. If there is none yet, it makes the first card's current,
// as CUDA's runtime would. False if the launcher will cover nothing, and then its error says why.
static inline bool kernelpick_open(kernelpick_launcher *launcher) {
  CUdevice device;
  CUcontext context;
  int major = 0, minor = 0, units = 0;
  memset(launcher, 0, sizeof *launcher);
  if (cuCtxGetDevice(&device) != CUDA_SUCCESS) {
    CUresult result = cuInit(0);
    if (!result) result = cuDeviceGet(&device, 0);
    if (!result) result = cuDevicePrimaryCtxRetain(&context, device);
    if (!result) result = cuCtxSetCurrent(context);
    if (!kernelpick_succeeded(launcher, result, "cannot start CUDA")) return false;
  }
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  cuDeviceGetAttribute(&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  launcher->suits = 10 * major + minor == kernelpick_capability;
  launcher->units = units;
  if (!launcher->suits) {
    snprintf(launcher->error, sizeof launcher->error, "the kernels were tuned for sm_%d, and this card is sm_%d",
             kernelpick_capability, 10 * major + minor);
  }
  return launcher->suits;
}

// One thread's share of a warm-up: every `step`-th source, from `first` on.
typedef struct {
  const bool *tried;
  char **cubins;
  int first, step;
  char error[kernelpick_error_bytes];
} kernelpick_share;

static inline void *kernelpick_build_share(void *argument) {
  kernelpick_share *share = (kernelpick_share *)argument;
  for (int source = share->first; source < kernelpick_source_count; source += share->step) {
    if (!share->tried[source]) share->cubins[source] = kernelpick_build(source, share->error);
  }
  return NULL;
}

#ifdef _WIN32
static inline int kernelpick_thread_count(void) { return 1; }

static inline void kernelpick_build_shares(kernelpick_share *shares, int count) {
  while (count--) kernelpick_build_share(shares++);
}
#else
static inline int kernelpick_thread_count(void) {
  const long cores = sysconf(_SC_NPROCESSORS_ONLN), most = kernelpick_most_threads;
  return (int)(cores < 1 ? 1 : cores < most ? cores : most);
}

// The calling thread builds the last share, and any for which no thread can be started.
static inline void kernelpick_build_shares(kernelpick_share *shares, int count) {
  pthread_t thread;
  const bool is_started = count > 1 && !pthread_create(&thread, NULL, kernelpick_build_share, shares);
  if (count > 1) kernelpick_build_shares(shares + 1, count - 1);
  if (is_started) pthread_join(thread, NULL);
  else kernelpick_build_share(shares);
}
#endif

// Builds every kernel now, on all cores, so that no call has to. False if any failed, and then the
// error says why.
static inline bool kernelpick_warm_up(kernelpick_launcher *launcher) {
  if (!launcher->suits) return false;
  char *cubins[kernelpick_source_count] = {NULL};
  kernelpick_share shares[kernelpick_most_threads];
  const int count = kernelpick_thread_count();
  for (int at = 0; at < count; at++) {
    const kernelpick_share share = {launcher->tried, cubins, at, count, ""};
    shares[at] = share;
  }
  kernelpick_build_shares(shares, count);
  for (int at = 0; at < count; at++) {
    if (*shares[at].error) strcpy(launcher->error, shares[at].error);
  }
  // Only this thread has the context.
  bool is_whole = true;
  for (int source = 0; source < kernelpick_source_count; source++) {
    if (!launcher->tried[source]) kernelpick_load(launcher, source, cubins[source]);
    if (!launcher->modules[source]) is_whole = false;
  }
  return is_whole;
}

static inline void kernelpick_close(kernelpick_launcher *launcher) {
  for (int source = 0; source < kernelpick_source_count; source++) {
    if (launcher->modules[source]) cuModuleUnload(launcher->modules[source]);
  }
  memset(launcher, 0, sizeof *launcher);
}
