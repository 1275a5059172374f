import { groupThreads, typeCodes } from "./probe-layout.js";

export const wgslProbeSource: string = `
${typeCodes.map((type, code) => `const ${type.toUpperCase()} = ${code}u;`).join("\n")}
const THREADS = ${groupThreads}u;

struct Window { kind: u32, count: u32, first: u32, length: u32 }
struct Tolerant { kind: u32, count: u32, first: u32, length: u32, absolute: f32, relative: f32 }
struct Place { element: u32, value: u32 }
struct Record {
  count: u32, elementLow: u32, elementHigh: u32,
  actual: u32, expected: u32, squaredError: f32, squaredExpected: f32, unused: u32,
}

// Atomic, since narrow elements of different threads share a word.
@group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> axes: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<uniform> writing: Window;
@group(0) @binding(3) var<storage, read_write> comparisons: array<Record>;
@group(0) @binding(4) var<uniform> comparing: Tolerant;
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<Record>;
@group(0) @binding(2) var<uniform> wordCount: u32;

var<workgroup> gathered: array<Record, THREADS>;

fn along(axis: u32, rest: ptr<function, u32>, place: Place) -> Place {
  let position = *rest % axes[axis];
  *rest /= axes[axis];
  var offset = position * axes[axis + 2];
  if (axes[axis + 3] != 0) { offset = axes[axes[axis + 3] + position]; }
  return Place(place.element + position * axes[axis + 1], place.value + offset);
}

fn locate(index: u32) -> Place {
  var rest = index;
  return along(12, &rest, along(8, &rest, along(4, &rest, along(0, &rest, Place(0, 0)))));
}

fn widthOf(kind: u32) -> u32 { return select(select(32u, 16u, kind <= BF16), 8u, kind == U8); }

// As the bits of an f32, since a shader may assume that no float is NaN or infinite.
fn decode(kind: u32, bits: u32) -> u32 {
  switch (kind) {
    case F32: { return bits; }
    case BF16: { return bits << 16; }
    case I32: { return bitcast<u32>(f32(bitcast<i32>(bits))); }
    case F16: {
      let sign = (bits & 0x8000) << 16;
      if ((bits & 0x7c00) == 0x7c00) { return sign | 0x7f800000 | ((bits & 0x3ff) << 13); }
      if ((bits & 0x7c00) == 0) { return sign | bitcast<u32>(f32(bits & 0x3ff) * 0x1p-24f); }
      return sign | (((bits & 0x7fff) << 13) + 0x38000000);
    }
    default: { return bitcast<u32>(f32(bits)); }
  }
}

fn gather(thread: u32, own: Record) -> Record {
  gathered[thread] = own;
  workgroupBarrier();
  var total = own;
  for (var index = 1u; thread == 0 && index < THREADS; index++) {
    let other = gathered[index];
    var sum = total;
    if (total.count == 0) { sum = other; }
    sum.count = total.count + other.count;
    sum.squaredError = total.squaredError + other.squaredError;
    sum.squaredExpected = total.squaredExpected + other.squaredExpected;
    total = sum;
  }
  return total;
}

@compute @workgroup_size(THREADS)
fn expand(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let width = widthOf(writing.kind);
  let perWord = 32 / width;
  for (var index = id.x; index < writing.count; index += groups.x * THREADS) {
    let place = locate(index);
    let element = place.element - writing.first;
    if (element >= writing.length) { continue; }
    let bits = extractBits(values[place.value / perWord], place.value % perWord * width, width);
    atomicAnd(&data[element / perWord], insertBits(~0u, bits, element % perWord * width, width));
  }
}

@compute @workgroup_size(THREADS)
fn compare(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let kind = comparing.kind;
  let width = widthOf(kind);
  let perWord = 32 / width;
  let poison = ~0u >> (32 - width);
  let integral = kind == U8 || kind >= I32;
  var own: Record;
  for (var index = id.x; index < comparing.count; index += groups.x * THREADS) {
    let place = locate(index);
    let element = place.element - comparing.first;
    if (element >= comparing.length) { continue; }
    let shift = element % perWord * width;
    let bits = (atomicOr(&data[element / perWord], poison << shift) >> shift) & poison;
    let given = values[place.value];
    let actual = decode(kind, bits);
    let expected = select(given, decode(kind, given), integral);
    let magnitudes = vec2u(actual, expected) & vec2u(0x7fffffff);
    var passes: bool;
    if (all(magnitudes < vec2u(0x7f800000))) {
      let wanted = bitcast<f32>(expected);
      var error = abs(bitcast<f32>(actual) - wanted);
      // Large integers that differ may be the same f32.
      if (integral && bits != given) { error = max(error, 1); }
      passes = error <= comparing.absolute + comparing.relative * abs(wanted);
      if (all(magnitudes < vec2u(0x58000000))) {
        own.squaredError += error * error;
        own.squaredExpected += wanted * wanted;
      }
    } else {
      passes = bits != poison && (actual == expected || all(magnitudes > vec2u(0x7f800000)));
    }
    if (!passes) {
      if (own.count == 0) {
        own.elementLow = place.element;
        own.actual = actual;
        own.expected = expected;
      }
      own.count++;
    }
  }
  let total = gather(id.x % THREADS, own);
  if (id.x % THREADS == 0) { comparisons[id.x / THREADS] = total; }
}

@compute @workgroup_size(THREADS)
fn checksum(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var own: Record;
  for (var index = id.x; index < wordCount; index += groups.x * THREADS) {
    let mixed = ~words[index] * (2 * index + 1);
    own.count += mixed ^ (mixed >> 15);
  }
  let total = gather(id.x % THREADS, own);
  if (id.x % THREADS == 0) { sums[id.x / THREADS] = total; }
}
`;
