// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// CALL: f0(-1) == 6
// NOTE: A signed minimum or maximum that was hoisted out of a loop is split
// NOTE: into two comparisons even if they are unsigned. With a negative
// NOTE: operand, the test goes the wrong way.
// WHERE: sinkMinMaxInBB, in BPFCheckAndAdjustIR.cpp
int f0(int a) {
  unsigned v0 = 0;
#pragma nounroll
  for (int i = 0; i < 6; ++i)
    if (i < (unsigned)(a < 1 ? a : 1))
      v0 = v0 + 1;
  return v0;
}
