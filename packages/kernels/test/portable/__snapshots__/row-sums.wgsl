struct Problem {
  reduceTeam: i32,
  inner: i32,
  n: i32,
  reduceMemberStep: i32,
  reduceColumnStep: i32,
  reduceColumns: i32,
  reduceSplits: i32,
  slots: i32,
  lines: i32,
  reduceChunk: i32,
  reduceRounds: i32,
  mergeTeam: i32,
  mergeMemberStep: i32,
  mergeColumnStep: i32,
  mergeColumns: i32,
  mergeSplits: i32,
  mergeChunk: i32,
  mergeRounds: i32,
}

@group(0) @binding(0) var<storage> x: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<storage, read_write> partials0: array<f32>;
@group(0) @binding(3) var<uniform> problem: Problem;
var<workgroup> states0: array<f32, 128>;

// An axis of the grid is too short for a large problem, so groups are counted row by row.
fn groupIndex(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }

@compute @workgroup_size(128)
fn reduce(
  @builtin(workgroup_id) groupId: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) threadId: u32,
) {
  let group = i32(groupIndex(groupId, groups));
  let thread = i32(threadId);
  let member = i32(u32(thread) / u32(problem.reduceMemberStep)) & (problem.reduceTeam - 1);
  let bundle = i32(u32(group) / u32(problem.reduceSplits));
  let split = group - bundle * problem.reduceSplits;
  let line = bundle * problem.reduceColumns + (i32(u32(thread) / u32(problem.reduceColumnStep)) & (problem.reduceColumns - 1));
  let row = i32(u32(line) / u32(problem.slots));
  let within = line - row * problem.slots;
  let isLine = line < problem.lines;
  var total = 0.0;
  if (isLine) {
    var total_2 = vec4f(0.0);
    let start = split * problem.reduceChunk;
    let end = min(start + problem.reduceChunk, problem.n);
    for (var position = start + member * 4; position < end; position += problem.reduceTeam * 4) {
      let xValue = x[((row * problem.n + position) * problem.inner + within) >> 2];
      total_2 = total_2 + xValue;
    }
    let next = total_2.x;
    total = total + next;
    let next_2 = total_2.y;
    total = total + next_2;
    let next_3 = total_2.z;
    total = total + next_3;
    let next_4 = total_2.w;
    total = total + next_4;
  }
  for (var level = 0; level < problem.reduceRounds; level++) {
    let reach = problem.reduceTeam >> u32(level + 1);
    if (member < reach * 2) {
      states0[thread] = total;
    }
    workgroupBarrier();
    if (member < reach) {
      let next_5 = states0[thread + reach * problem.reduceMemberStep];
      total = total + next_5;
    }
  }
  if (isLine & (member == 0)) {
    if (problem.reduceSplits == 1) {
      y[(row * problem.reduceSplits + split) * problem.inner + within] = total;
    }
    if (problem.reduceSplits > 1) {
      partials0[(row * problem.reduceSplits + split) * problem.inner + within] = total;
    }
  }
}

@compute @workgroup_size(128)
fn merge(
  @builtin(workgroup_id) groupId: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) threadId: u32,
) {
  let group = i32(groupIndex(groupId, groups));
  let thread = i32(threadId);
  _ = &x;
  let member = i32(u32(thread) / u32(problem.mergeMemberStep)) & (problem.mergeTeam - 1);
  let bundle = i32(u32(group) / u32(problem.mergeSplits));
  let split = group - bundle * problem.mergeSplits;
  let line = bundle * problem.mergeColumns + (i32(u32(thread) / u32(problem.mergeColumnStep)) & (problem.mergeColumns - 1));
  let row = i32(u32(line) / u32(problem.slots));
  let within = line - row * problem.slots;
  let isLine = line < problem.lines;
  var total = 0.0;
  if (isLine) {
    let start = split * problem.mergeChunk;
    let end = min(start + problem.mergeChunk, problem.reduceSplits);
    for (var position = start + member; position < end; position += problem.mergeTeam) {
      let partials0Value = partials0[(row * problem.reduceSplits + position) * problem.inner + within];
      total = total + partials0Value;
    }
  }
  for (var level = 0; level < problem.mergeRounds; level++) {
    let reach = problem.mergeTeam >> u32(level + 1);
    if (member < reach * 2) {
      states0[thread] = total;
    }
    workgroupBarrier();
    if (member < reach) {
      let next = states0[thread + reach * problem.mergeMemberStep];
      total = total + next;
    }
  }
  if (isLine & (member == 0)) {
    y[(row * problem.mergeSplits + split) * problem.inner + within] = total;
  }
}
