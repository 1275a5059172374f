struct Problem {
  elementwiseItems: i32,
  elementwisePerRow: i32,
  aOffset: i32,
  a1: i32,
  bOffset: i32,
  b1: i32,
  yOffset: i32,
  y1: i32,
  aCount: i32,
  aStep: i32,
}

@group(0) @binding(0) var<storage> a: array<vec2u>;
@group(0) @binding(1) var<storage> b: array<vec2i>;
@group(0) @binding(2) var<storage, read_write> y: array<vec2u>;
@group(0) @binding(3) var<uniform> problem: Problem;

// An axis of the grid is too short for a large problem, so groups are counted row by row.
fn groupIndex(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }

fn loadA(at: i32) -> vec4i {
  return vec4i(extractBits(a[at >> 2].xxyy >> vec4u(0, 16, 0, 16), 0, 16));
}

fn loadB(at: i32) -> i32 {
  return b[at].x;
}

fn storeY(at: i32, value: vec4i) {
  let parts = extractBits(vec4u(value), 0, 16) << vec4u(0, 16, 0, 16);
  y[at >> 2] = parts.xz | parts.yw;
}

@compute @workgroup_size(128)
fn elementwise(
  @builtin(workgroup_id) groupId: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) threadId: u32,
) {
  let group = i32(groupIndex(groupId, groups));
  let thread = i32(threadId);
  let item = group * 128 + thread;
  if (item < problem.elementwiseItems) {
    let at1 = i32(u32(item) / u32(problem.elementwisePerRow));
    let slot = item - at1 * problem.elementwisePerRow;
    let aRow = problem.aOffset + at1 * problem.a1;
    let bRow = problem.bOffset + at1 * problem.b1;
    let yRow = problem.yOffset + at1 * problem.y1;
    let bValue = loadB(bRow);
    let at0 = slot * 4;
    let aIndex = select(bValue, bValue + problem.aCount, bValue < 0);
    let aValue = loadA(aRow + min(max(aIndex, 0), problem.aCount - 1) * problem.aStep + at0);
    storeY(yRow + at0, aValue);
  }
}
