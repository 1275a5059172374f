struct Problem {
  elementwiseItems: i32,
  elementwisePerRow: i32,
  aOffset: i32,
  a1: i32,
  bOffset: i32,
  b1: i32,
  yOffset: i32,
  y1: i32,
}

@group(0) @binding(0) var<storage> a: array<vec4f>;
@group(0) @binding(1) var<storage> b: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;
@group(0) @binding(3) var<uniform> problem: Problem;

// An axis of the grid is too short for a large problem, so groups are counted row by row.
fn groupIndex(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }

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
    let at0 = slot * 4;
    let aValue = a[(aRow + at0) >> 2];
    let bValue = b[(bRow + at0) >> 2];
    let t2 = aValue + bValue;
    let t3 = select(max(t2, vec4f(0.0)), t2, (bitcast<vec4i>(t2) & vec4i(0x7fffffff)) > vec4i(0x7f800000));
    y[(yRow + at0) >> 2] = t3;
  }
}
