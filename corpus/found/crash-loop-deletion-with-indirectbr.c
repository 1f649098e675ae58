// RUN: clang --target=bpfel -mcpu=v3 -Oz -c %s
// NOTE: Deleting the back edge of a loop that ends in a computed goto crashes
// NOTE: the optimizer.
// WHERE: llvm::breakLoopBackedge
void f0(int a) {
  void *v0[2] = {&&l0, &&l1};
  int laps = 0;
l0:
  if (++laps > 9)
    return;
l1:
  goto *v0[a];
  return;
}
