// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: When a field's own offset is stored in it, the store is rebuilt before
// NOTE: its value is renamed, and reads a register that nothing sets.
// WHERE: BPFMISimplifyPatchable::processDstReg
struct s0 {
  int *m0;
} __attribute__((preserve_access_index));
void f0(struct s0 *p) {
  p->m0 = (void *)((char *)&p->m0 - (char *)p);
  return;
}
