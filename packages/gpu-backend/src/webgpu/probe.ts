import type { Device } from "../device.js";
import { GpuProbe } from "../instruments/gpu-probe.js";
import type { Codec, Probe } from "../instruments/probe.js";
import { groupThreads, probeConstants } from "../instruments/probe-layout.js";

const source = `
${probeConstants()
  .map(([name, value]) => `const ${name} = ${value}u;`)
  .join("\n")}
const THREADS = ${groupThreads}u;
const INFINITY = 0x7f800000u;

struct Window { kind: u32, count: u32, first: u32, length: u32 }
struct Comparison {
  kind: u32, count: u32, first: u32, length: u32, rule: u32, absolute: f32, relative: f32,
}
struct Place { element: u32, value: u32, isPadding: bool }
struct Record {
  sum: u32, visited: u32, elementLow: u32, elementHigh: u32,
  actual: u32, expected: u32, squaredError: f32, squaredExpected: f32,
}

// Atomic, since narrow elements of different threads share a word.
@group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> plan: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<uniform> writing: Window;
@group(0) @binding(3) var<storage, read_write> comparisons: array<Record>;
@group(0) @binding(4) var<uniform> comparing: Comparison;
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<Record>;
@group(0) @binding(2) var<uniform> wordCount: u32;
@group(0) @binding(0) var<storage, read_write> poisoned: array<u32>;
@group(0) @binding(1) var<uniform> poisonCount: u32;

var<workgroup> gathered: array<Record, THREADS>;

fn locate(index: u32) -> Place {
  var place = Place(plan[ORIGIN], 0, false);
  var rest = index;
  var along = 0u;
  var by = 0u;
  for (var axis = FIRST_AXIS; axis < plan[AXES_END]; axis += AXIS_WORDS) {
    let position = rest % plan[axis + EXTENT];
    rest /= plan[axis + EXTENT];
    var strides = position;
    if (plan[axis + POSITIONS] != 0) { strides = plan[plan[axis + POSITIONS] + position]; }
    var offset = position * plan[axis + STEP];
    if (plan[axis + OFFSETS] != 0) { offset = plan[plan[axis + OFFSETS] + position]; }
    place.element += strides * plan[axis + STRIDE];
    place.value += offset;
    if (axis == plan[RAGGED_AXIS]) { along = position; }
    if (axis == plan[RAGGED_BY]) { by = position; }
  }
  place.isPadding = plan[LENGTHS] != 0 && along >= plan[plan[LENGTHS] + by];
  return place;
}

fn widthOf(kind: u32) -> u32 { return select(select(32u, 16u, kind <= BF16), 8u, kind <= F8); }

// As the bits of an f32, since a shader may assume that no float is NaN or infinite.
fn decode(kind: u32, bits: u32) -> u32 {
  switch (kind) {
    case F32: { return bits; }
    case BF16: { return bits << 16; }
    case I8: { return bitcast<u32>(f32(bitcast<i32>(bits << 24) >> 24)); }
    case I32: { return bitcast<u32>(f32(bitcast<i32>(bits))); }
    case F8: {
      let sign = (bits & 0x80) << 24;
      if ((bits & 0x7f) == 0x7f) { return 0x7fc00000; }
      if ((bits & 0x78) == 0) { return sign | bitcast<u32>(f32(bits & 7) * 0x1p-9f); }
      return sign | (((bits & 0x7f) << 20) + 0x3c000000);
    }
    case F16: {
      let sign = (bits & 0x8000) << 16;
      if ((bits & 0x7c00) == 0x7c00) { return sign | INFINITY | ((bits & 0x3ff) << 13); }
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
    var both = total;
    if (total.sum == 0) { both = other; }
    both.sum = total.sum + other.sum;
    both.visited = total.visited + other.visited;
    both.squaredError = total.squaredError + other.squaredError;
    both.squaredExpected = total.squaredExpected + other.squaredExpected;
    total = both;
  }
  return total;
}

@compute @workgroup_size(THREADS)
fn poison(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < poisonCount; index += groups.x * THREADS) { poisoned[index] = ~0u; }
}

@compute @workgroup_size(THREADS)
fn expand(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let width = widthOf(writing.kind);
  let perWord = 32 / width;
  for (var index = id.x; index < writing.count; index += groups.x * THREADS) {
    let place = locate(index);
    let element = place.element - writing.first;
    if (place.isPadding || element >= writing.length) { continue; }
    let bits = extractBits(values[place.value / perWord], place.value % perWord * width, width);
    atomicAnd(&data[element / perWord], insertBits(~0u, bits, element % perWord * width, width));
  }
}

@compute @workgroup_size(THREADS)
fn compare(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let kind = comparing.kind;
  let width = widthOf(kind);
  let perWord = 32 / width;
  let allSet = ~0u >> (32 - width);
  let leftSet = select(allSet, 0u, comparing.rule == SAMPLE);
  let integral = kind <= I8 || kind >= I32;
  var own: Record;
  for (var index = id.x; index < comparing.count; index += groups.x * THREADS) {
    let place = locate(index);
    let element = place.element - comparing.first;
    if (place.isPadding || element >= comparing.length) { continue; }
    let shift = element % perWord * width;
    let bits = (atomicOr(&data[element / perWord], leftSet << shift) >> shift) & allSet;
    let given = values[place.value];
    let actual = decode(kind, bits);
    let expected = select(given, decode(kind, given), integral);
    let magnitudes = vec2u(actual, expected) & vec2u(0x7fffffff);
    var passes: bool;
    if (comparing.rule == WRITTEN) {
      passes = magnitudes.x < INFINITY && bits != allSet;
    } else if (all(magnitudes < vec2u(INFINITY))) {
      let wanted = bitcast<f32>(expected);
      var error = abs(bitcast<f32>(actual) - wanted);
      // Large integers that differ may be the same f32.
      if (integral && bits != (given & allSet)) { error = max(error, 1); }
      passes = error <= comparing.absolute + comparing.relative * abs(wanted);
      if (all(magnitudes < vec2u(0x58000000))) {
        own.squaredError += error * error;
        own.squaredExpected += wanted * wanted;
      }
    } else {
      passes = bits != allSet && (actual == expected || all(magnitudes > vec2u(INFINITY)));
    }
    own.visited++;
    if (!passes) {
      if (own.sum == 0) {
        own.elementLow = place.element;
        own.actual = actual;
        own.expected = expected;
      }
      own.sum++;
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
    own.sum += mixed ^ (mixed >> 15);
    own.visited++;
  }
  let total = gather(id.x % THREADS, own);
  if (id.x % THREADS == 0) { sums[id.x / THREADS] = total; }
}
`;

export function openProbe(device: Device, codec: Codec): Promise<Probe> {
  return GpuProbe.open(device, codec, { source, size: "u32", real: "f32" });
}
