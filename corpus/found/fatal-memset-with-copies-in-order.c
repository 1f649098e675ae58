// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -bpf-expand-memcpy-in-order -c %s
// NOTE: The option is about memcpy, but it also stops every memset and memmove
// NOTE: from being expanded, so filling four bytes is refused.
// WHERE: BPFTargetLowering::BPFTargetLowering
struct s0 {
  int m0;
};
void f0(void) { struct s0 v0 = {}; }
