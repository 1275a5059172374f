import type { Device } from "../device.js";
import { GpuProbe } from "../instruments/gpu-probe.js";
import type { Codec, Probe } from "../instruments/probe.js";
import { groupThreads, probeConstants } from "../instruments/probe-layout.js";

export const probeSource: string = `
typedef unsigned long long u64;
${probeConstants()
  .map(([name, value]) => `constexpr unsigned ${name} = ${value};`)
  .join("\n")}

struct Place { u64 element, value; bool isPadding; };
struct Record {
  unsigned sum, visited, elementLow, elementHigh;
  float actual, expected, squaredError, squaredExpected;
};

#define FOR_EACH(index, count) \\
  for (u64 index = (u64)blockIdx.x * blockDim.x + threadIdx.x; index < (count); \\
       index += (u64)gridDim.x * blockDim.x)

__device__ Place locate(const unsigned* plan, u64 index) {
  Place place = {plan[ORIGIN]};
  unsigned along = 0, by = 0;
  for (unsigned at = FIRST_AXIS; at < plan[AXES_END]; at += AXIS_WORDS) {
    const unsigned* axis = plan + at;
    u64 rest = index / axis[EXTENT], position = index - rest * axis[EXTENT];
    place.element += (axis[POSITIONS] ? plan[axis[POSITIONS] + position] : position) * axis[STRIDE];
    place.value += axis[OFFSETS] ? plan[axis[OFFSETS] + position] : position * axis[STEP];
    if (at == plan[RAGGED_AXIS]) along = position;
    if (at == plan[RAGGED_BY]) by = position;
    index = rest;
  }
  place.isPadding = plan[LENGTHS] && along >= plan[plan[LENGTHS] + by];
  return place;
}

__device__ int widthOf(unsigned type) { return type <= F8 ? 1 : type <= BF16 ? 2 : type == F64 ? 8 : 4; }

__device__ u64 loadBits(const void* data, int width, u64 element) {
  if (width == 1) return ((const unsigned char*)data)[element];
  if (width == 2) return ((const unsigned short*)data)[element];
  return width == 4 ? ((const unsigned*)data)[element] : ((const u64*)data)[element];
}

__device__ void storeBits(void* data, int width, u64 element, u64 bits) {
  if (width == 1) ((unsigned char*)data)[element] = bits;
  else if (width == 2) ((unsigned short*)data)[element] = bits;
  else if (width == 4) ((unsigned*)data)[element] = bits;
  else ((u64*)data)[element] = bits;
}

__device__ float decodeHalf(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

__device__ double decode(unsigned type, u64 bits) {
  switch (type) {
    case I8: return (signed char)bits;
    // Moved into an f16, the exponent is 8 too small.
    case F8: return 256 * decodeHalf((bits & 0x7f) == 0x7f ? 0x7fff : (bits & 0x80) << 8 | (bits & 0x7f) << 7);
    case F16: return decodeHalf(bits);
    case BF16: return __uint_as_float(bits << 16);
    case F32: return __uint_as_float(bits);
    case F64: return __longlong_as_double(bits);
    case I32: return (int)bits;
    default: return bits;
  }
}

__device__ void gather(Record* records, Record own) {
  __shared__ Record all[${groupThreads}];
  all[threadIdx.x] = own;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int thread = 1; thread < ${groupThreads}; thread++) {
    Record other = all[thread];
    Record both = own.sum ? own : other;
    both.sum = own.sum + other.sum;
    both.visited = own.visited + other.visited;
    both.squaredError = own.squaredError + other.squaredError;
    both.squaredExpected = own.squaredExpected + other.squaredExpected;
    own = both;
  }
  records[blockIdx.x] = own;
}

extern "C" __global__ void poison(unsigned* words, u64 count) {
#pragma unroll 8
  FOR_EACH(index, count) words[index] = ~0u;
}

extern "C" __global__ void expand(void* data, const unsigned* plan, const void* values,
                                 unsigned type, u64 count, u64 first, u64 length) {
  int width = widthOf(type);
  FOR_EACH(index, count) {
    Place place = locate(plan, index);
    if (place.isPadding || place.element - first >= length) continue;
    storeBits(data, width, place.element - first, loadBits(values, width, place.value));
  }
}

extern "C" __global__ void compare(void* data, const unsigned* plan, const double* values,
                                   Record* records, unsigned type, u64 count, u64 first, u64 length,
                                   unsigned rule, double absolute, double relative) {
  int width = widthOf(type);
  u64 poisoned = ~0ull >> (64 - 8 * width);
  Record own = {};
  FOR_EACH(index, count) {
    Place place = locate(plan, index);
    if (place.isPadding || place.element - first >= length) continue;
    u64 bits = loadBits(data, width, place.element - first);
    if (rule != SAMPLE) storeBits(data, width, place.element - first, poisoned);
    double actual = decode(type, bits), expected = values[place.value];
    double error = fabs(actual - expected);
    bool passes;
    if (rule == WRITTEN) {
      passes = isfinite(actual) && bits != poisoned;
    } else if (isfinite(error)) {
      passes = error <= absolute + relative * fabs(expected);
      own.squaredError += error * error;
      own.squaredExpected += expected * expected;
    } else {
      passes = actual == expected || (isnan(actual) && isnan(expected) && bits != poisoned);
    }
    own.visited++;
    if (!passes && own.sum++ == 0) {
      own.elementLow = place.element;
      own.elementHigh = place.element >> 32;
      own.actual = actual;
      own.expected = expected;
    }
  }
  gather(records, own);
}

extern "C" __global__ void checksum(const unsigned* words, Record* records, u64 count) {
  Record own = {};
#pragma unroll 8
  FOR_EACH(index, count) {
    unsigned mixed = ~words[index] * (2 * (unsigned)index + 1);
    own.sum += mixed ^ (mixed >> 15);
    own.visited++;
  }
  gather(records, own);
}
`;

export function openProbe(device: Device, codec: Codec): Promise<Probe> {
  return GpuProbe.open(device, codec, { source: probeSource, size: "i64", real: "f64" });
}
