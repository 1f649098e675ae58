// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: When a field's own address is what is stored in it, the addition is
// NOTE: folded away although it is still used.
// WHERE: BPFMISimplifyPatchable::checkADDrr
struct s0 {
  int *m0;
} __attribute__((preserve_access_index));
void f0(struct s0 *p) {
  p->m0 = (void *)((char *)&p->m0 - (char *)p);
  return;
}
