// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// NOTE: A label's table names the last block of a switch, and goes when that
// NOTE: block is merged. The defect is that of
// NOTE: found/wrong-code-label-in-split-block.c.
int f0(int a) {
  void *v0[5] = {&&l0, &&l2};
  goto *v0[a];
l0:
  switch (a) {
  case 0 ... 1:
    return 0;
  case 2:
  case 3:
    a = 0;
    break;
  case 4 ... 5:
    a = 1;
  }
l2:
  return a;
}
