// RUN: clang --target=bpfel -mcpu=v3 -O3 -c %s
// NOTE: A loop that a computed goto enters has no preheader, and an induction
// NOTE: variable is expanded into it all the same.
// WHERE: SCEVExpander::getAddRecExprPHILiterally
void f0(int a, long b) {
  void *v0[2] = {&&l0, &&l1};
  int v1 = 0;
  goto *v0[0];
l1:
  while (++v1 <= b)
    if (a)
      goto l1;
  goto *v0[a];
l0:;
}
