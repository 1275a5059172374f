import { groupThreads, typeCodes } from "./probe-layout.js";

export const cudaProbeSource: string = `
typedef unsigned long long u64;
enum Type { ${typeCodes.map((type) => type.toUpperCase()).join(", ")} };

struct Place { u64 element, value; };
struct Record {
  unsigned count, elementLow, elementHigh;
  float actual, expected, squaredError, squaredExpected, unused;
};

#define FOR_EACH(index, count) \\
  for (u64 index = (u64)blockIdx.x * blockDim.x + threadIdx.x; index < (count); \\
       index += (u64)gridDim.x * blockDim.x)

__device__ Place locate(const unsigned* axes, u64 index) {
  Place place = {0, 0};
  for (const unsigned* axis = axes; axis < axes + 16; axis += 4) {
    u64 rest = index / axis[0], position = index - rest * axis[0];
    place.element += position * axis[1];
    place.value += axis[3] ? axes[axis[3] + position] : position * axis[2];
    index = rest;
  }
  return place;
}

__device__ int widthOf(unsigned type) { return type == U8 ? 1 : type <= BF16 ? 2 : type == F64 ? 8 : 4; }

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

__device__ double decode(unsigned type, u64 bits) {
  float half;
  switch (type) {
    case F16: asm("cvt.f32.f16 %0, %1;" : "=f"(half) : "h"((unsigned short)bits)); return half;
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
    Record sum = own.count ? own : other;
    sum.count = own.count + other.count;
    sum.squaredError = own.squaredError + other.squaredError;
    sum.squaredExpected = own.squaredExpected + other.squaredExpected;
    own = sum;
  }
  records[blockIdx.x] = own;
}

extern "C" __global__ void expand(void* data, const unsigned* axes, const void* values,
                                 unsigned type, u64 count, u64 first, u64 length) {
  int width = widthOf(type);
  FOR_EACH(index, count) {
    Place place = locate(axes, index);
    if (place.element - first >= length) continue;
    storeBits(data, width, place.element - first, loadBits(values, width, place.value));
  }
}

extern "C" __global__ void compare(void* data, const unsigned* axes, const double* values,
                                   Record* records, unsigned type, u64 count, u64 first, u64 length,
                                   double absolute, double relative) {
  int width = widthOf(type);
  u64 poison = ~0ull >> (64 - 8 * width);
  Record own = {};
  FOR_EACH(index, count) {
    Place place = locate(axes, index);
    if (place.element - first >= length) continue;
    u64 bits = loadBits(data, width, place.element - first);
    storeBits(data, width, place.element - first, poison);
    double actual = decode(type, bits), expected = values[place.value];
    double error = fabs(actual - expected);
    bool passes;
    if (isfinite(error)) {
      passes = error <= absolute + relative * fabs(expected);
      own.squaredError += error * error;
      own.squaredExpected += expected * expected;
    } else {
      passes = actual == expected || (isnan(actual) && isnan(expected) && bits != poison);
    }
    if (!passes && own.count++ == 0) {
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
    own.count += mixed ^ (mixed >> 15);
  }
  gather(records, own);
}
`;
