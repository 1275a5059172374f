template <class Element, int COUNT>
struct alignas(sizeof(Element) * COUNT) Vector {
  Element elements[COUNT];
};

template <class Lane, int COUNT, class Element>
__device__ void loadLanes(Lane (&lanes)[COUNT], const Element* from) {
  const auto vector = *(const Vector<Element, COUNT>*)from;
  for (int lane = 0; lane < COUNT; lane++) lanes[lane] = vector.elements[lane];
}

template <class Element, class Lane, int COUNT>
__device__ void storeLanes(Element* to, const Lane (&lanes)[COUNT]) {
  Vector<Element, COUNT> vector;
  for (int lane = 0; lane < COUNT; lane++) vector.elements[lane] = lanes[lane];
  *(Vector<Element, COUNT>*)to = vector;
}

// This launch may start early, and must wait here before it reads or writes memory.
__device__ void awaitPreviousLaunch() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
__device__ void admitNextLaunch() { asm volatile("griddepcontrol.launch_dependents;"); }

__shared__ float states0[256];

extern "C" __global__ void __launch_bounds__(256) reduce(
    const float* x, float* y, float* partials0,
    int reduceTeam, int inner, int n, int reduceMemberStep, int reduceColumnStep, int reduceColumns,
    int reduceSplits, int slots, int lines, int reduceChunk, int reduceRounds, int mergeTeam,
    int mergeMemberStep, int mergeColumnStep, int mergeColumns, int mergeSplits, int mergeChunk, int mergeRounds) {
  const int group = blockIdx.x, thread = threadIdx.x;
  admitNextLaunch();
  awaitPreviousLaunch();
  const int member = int(unsigned(thread) / reduceMemberStep) & (reduceTeam - 1);
  const int bundle = int(unsigned(group) / reduceSplits);
  const int split = group - bundle * reduceSplits;
  const int line = bundle * reduceColumns + (int(unsigned(thread) / reduceColumnStep) & (reduceColumns - 1));
  const int row = int(unsigned(line) / slots);
  const int within = line - row * slots;
  const bool isLine = line < lines;
  float total = 0.0f;
  if (isLine) {
    float total_2[4];
    for (int lane = 0; lane < 4; lane++) total_2[lane] = 0.0f;
    const int start = split * reduceChunk;
    const int end = min(start + reduceChunk, n);
    for (int position = start + member * 4; position < end; position += reduceTeam * 4) {
      float xValue[4];
      loadLanes(xValue, &x[(row * n + position) * inner + within]);
      for (int lane = 0; lane < 4; lane++) total_2[lane] = total_2[lane] + xValue[lane];
    }
    const float next = total_2[0];
    total = total + next;
    const float next_2 = total_2[1];
    total = total + next_2;
    const float next_3 = total_2[2];
    total = total + next_3;
    const float next_4 = total_2[3];
    total = total + next_4;
  }
  for (int level = 0; level < reduceRounds; level++) {
    const int reach = reduceTeam >> (level + 1);
    if (member < reach * 2) {
      states0[thread] = total;
    }
    __syncthreads();
    if (member < reach) {
      const float next_5 = states0[thread + reach * reduceMemberStep];
      total = total + next_5;
    }
  }
  if (isLine & (member == 0)) {
    if (reduceSplits == 1) {
      y[(row * reduceSplits + split) * inner + within] = total;
    }
    if (reduceSplits > 1) {
      partials0[(row * reduceSplits + split) * inner + within] = total;
    }
  }
}

extern "C" __global__ void __launch_bounds__(256) merge(
    const float* x, float* y, float* partials0,
    int reduceTeam, int inner, int n, int reduceMemberStep, int reduceColumnStep, int reduceColumns,
    int reduceSplits, int slots, int lines, int reduceChunk, int reduceRounds, int mergeTeam,
    int mergeMemberStep, int mergeColumnStep, int mergeColumns, int mergeSplits, int mergeChunk, int mergeRounds) {
  const int group = blockIdx.x, thread = threadIdx.x;
  admitNextLaunch();
  awaitPreviousLaunch();
  const int member = int(unsigned(thread) / mergeMemberStep) & (mergeTeam - 1);
  const int bundle = int(unsigned(group) / mergeSplits);
  const int split = group - bundle * mergeSplits;
  const int line = bundle * mergeColumns + (int(unsigned(thread) / mergeColumnStep) & (mergeColumns - 1));
  const int row = int(unsigned(line) / slots);
  const int within = line - row * slots;
  const bool isLine = line < lines;
  float total = 0.0f;
  if (isLine) {
    const int start = split * mergeChunk;
    const int end = min(start + mergeChunk, reduceSplits);
    for (int position = start + member; position < end; position += mergeTeam) {
      const float partials0Value = partials0[(row * reduceSplits + position) * inner + within];
      total = total + partials0Value;
    }
  }
  for (int level = 0; level < mergeRounds; level++) {
    const int reach = mergeTeam >> (level + 1);
    if (member < reach * 2) {
      states0[thread] = total;
    }
    __syncthreads();
    if (member < reach) {
      const float next = states0[thread + reach * mergeMemberStep];
      total = total + next;
    }
  }
  if (isLine & (member == 0)) {
    y[(row * mergeSplits + split) * inner + within] = total;
  }
}
