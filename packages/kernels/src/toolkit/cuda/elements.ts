import { type ElementType, elementBytes } from "@kernelpick/problem-key";
import { code } from "../../source-text.js";
import type { IndexType } from "./entry-point.js";

/** The type of the accumulators for products of an element type. */
export function accumulatorType(type: ElementType): "float" | "double" | "int" {
  if (type === "i8" || type === "u8" || type === "i32") return "int";
  return type === "f64" ? "double" : "float";
}

export function accumulatorBytes(type: ElementType): number {
  return type === "f64" ? 8 : 4;
}

const half = code`
  struct Half { unsigned short bits; };

  __device__ float halfToFloat(unsigned short bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }

  __device__ unsigned short floatToHalf(float value) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }

  __device__ float widen(Half value) { return halfToFloat(value.bits); }`;

const bfloat = code`
  struct Bfloat { unsigned short bits; };

  // Rounds to nearest even by hand, since cards before sm_80 have no instruction for it.
  __device__ unsigned short floatToBfloat(float value) {
    const unsigned bits = __float_as_uint(value);
    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  __device__ float widen(Bfloat value) { return __uint_as_float((unsigned)value.bits << 16); }`;

const tf32 = code`
  // The matrix units drop the low 13 bits, so adding half their range rounds to nearest.
  __device__ unsigned roundForTf32(float value) { return __float_as_uint(value) + (isfinite(value) ? 0x1000 : 0); }`;

const shortTypes: Partial<Record<ElementType, { name: string; definition: string }>> = {
  f16: { name: "Half", definition: half },
  bf16: { name: "Bfloat", definition: bfloat },
};

/** The C++ type in which an element is stored. Only the matrix units read the 8-bit ones. */
export function storedType(type: ElementType): string {
  if (elementBytes(type) === 1) return "unsigned char";
  return shortTypes[type]?.name ?? accumulatorType(type);
}

/** `Half` or `Bfloat` with `widen` and `floatTo…`, or `roundForTf32`. Other types need nothing. */
export function conversions(type: ElementType): string | undefined {
  return type === "tf32" ? tf32 : shortTypes[type]?.definition;
}

/**
 * Defines the types `Input`, `Output`, `Sum` and `Index`, with `widen` and `narrow` between them.
 * The output is of the input's type or of its accumulator's, unless the input has 8 bits.
 */
export function elementTypes(
  input: ElementType,
  output: ElementType,
  index: IndexType = "int",
): string {
  const short = shortTypes[output];
  // Sums of integers become floats when they are scaled.
  const real = accumulatorType(input) === accumulatorType(output) ? "Sum" : "float";
  return code`
    ${conversions(short ? output : input)}

    using Input = ${storedType(input)};
    using Output = ${storedType(output)};
    using Sum = ${accumulatorType(input)};
    using Index = ${index};

    __device__ ${real} widen(${real} value) { return value; }
    __device__ Output narrow(${real} value) { return ${short ? `{floatTo${short.name}(value)}` : "value"}; }`;
}

/** Defines `Vector<Element, COUNT>`, which is aligned so that one instruction moves it. */
export const alignedVector = code`
  template <class Element, int COUNT>
  struct alignas(sizeof(Element) * COUNT) Vector {
    Element elements[COUNT];
  };`;

const widePacket = code`
  // Neighbouring inputs that one instruction loads.
  template <int COUNT>
  struct Packet {
    Vector<Input, COUNT> inputs;
    __device__ Sum operator[](int i) const { return inputs.elements[i]; }
  };`;

const shortPacket = code`
  // Neighbouring inputs that one instruction loads. They stay two to a register until used.
  template <int COUNT>
  struct Packet {
    Vector<unsigned, COUNT / 2> pairs;
    __device__ Sum operator[](int i) const {
      return widen(Input{(unsigned short)(pairs.elements[i / 2] >> i % 2 * 16)});
    }
  };

  template <>
  struct Packet<1> {
    Input input;
    __device__ Sum operator[](int) const { return widen(input); }
  };`;

/** Defines `Packet<COUNT>`. Expects {@link elementTypes} and {@link alignedVector}. */
export function packets(input: ElementType): string {
  return elementBytes(input) === 2 ? shortPacket : widePacket;
}

/** Defines `narrowPair(low, high)`, which rounds two floats into one word. Needs sm_80. */
export function narrowPair(type: ElementType): string {
  return code`
    __device__ unsigned narrowPair(float low, float high) {
      unsigned pair;
      asm("cvt.rn.${type}x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
      return pair;
    }`;
}
