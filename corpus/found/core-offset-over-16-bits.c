// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A relocated offset that does not fit in 16 bits is folded into a load
// NOTE: or store and cut. It should be added in a register.
// WHERE: BPFMISimplifyPatchable::checkADDrr
// LINK: https://github.com/llvm/llvm-project/pull/183446
struct s0 {
  int m0;
} __attribute__((preserve_access_index));
void f0(struct s0 *p) {
  p->m0 = p[11488].m0;
  return;
}
