// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// CALL: f0(1, -1) == 0
// NOTE: A comparison with a minimum or maximum is split into two although
// NOTE: their signs, or an extension between them, differ. It should be left
// NOTE: alone.
// WHERE: sinkMinMaxInBB, in BPFCheckAndAdjustIR.cpp
int f0(int a, int b) {
  void *v0[2] = {&&l0, &&l1};
  int laps = 0;
l0:
  if (++laps > 9)
    return 0;
  goto *v0[a];
l1:
  if (++laps > 9)
    return 0;
  if (a)
    if (b)
      goto *v0[1];
  return 0;
}
