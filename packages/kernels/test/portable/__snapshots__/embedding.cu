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

extern "C" __global__ void __launch_bounds__(256) elementwise(
    const unsigned short* a, const long long* b, unsigned short* y,
    int elementwiseItems, int elementwisePerRow, int aOffset, int a1, int bOffset, int b1,
    int yOffset, int y1, int aCount, int aStep) {
  const int group = blockIdx.x, thread = threadIdx.x;
  admitNextLaunch();
  awaitPreviousLaunch();
  const int item = group * 256 + thread;
  if (item < elementwiseItems) {
    const int at1 = int(unsigned(item) / elementwisePerRow);
    const int slot = item - at1 * elementwisePerRow;
    const int aRow = aOffset + at1 * a1;
    const int bRow = bOffset + at1 * b1;
    const int yRow = yOffset + at1 * y1;
    const long long bValue = b[bRow];
    const int at0 = slot * 8;
    const long long aIndex = bValue < 0LL ? bValue + (long long)aCount : bValue;
    int aValue[8];
    loadLanes(aValue, &a[aRow + (int)min(max(aIndex, 0LL), (long long)aCount - 1LL) * aStep + at0]);
    storeLanes(&y[yRow + at0], aValue);
  }
}
