import { type ElementType, elementBytes } from "@kernelpick/problem-key";
import { code } from "../../../source-text.js";
import type { IndexType } from "./entry-point.js";
import type { Signature } from "./signature.js";

export function sumType(type: ElementType): "float" | "double" {
  return type === "f64" ? "double" : "float";
}

export function sumBytes(type: ElementType): number {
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

function elements({ type, typeC }: Signature, index: IndexType): string {
  const [input, output] = [shortTypes[type], shortTypes[typeC]];
  return code`
    ${type === "tf32" ? tf32 : input?.definition}

    using Input = ${input?.name ?? sumType(type)};
    using Output = ${output?.name ?? sumType(typeC)};
    using Sum = ${sumType(type)};
    using Index = ${index};

    __device__ Sum widen(Sum value) { return value; }
    __device__ Output narrow(Sum value) { return ${output ? `{floatTo${output.name}(value)}` : "value"}; }`;
}

const vector = code`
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

const overlappedLaunch = code`
  // This launch may start early, and must wait here before it reads or writes memory.
  __device__ void awaitPreviousLaunch() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
  __device__ void admitNextLaunch() { asm volatile("griddepcontrol.launch_dependents;"); }`;

const serialLaunch = code`
  // Launches do not overlap on this card.
  __device__ void awaitPreviousLaunch() {}
  __device__ void admitNextLaunch() {}`;

/** What every kernel starts with: its element types, and how it follows the launch before it. */
export function prelude(signature: Signature, index: IndexType = "int"): string {
  return code`
    ${elements(signature, index)}

    ${vector}

    ${elementBytes(signature.type) === 2 ? shortPacket : widePacket}

    ${signature.overlap ? overlappedLaunch : serialLaunch}`;
}
