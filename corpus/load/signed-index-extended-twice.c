// RUN: clang --target=bpfel -mcpu=v2 -O2 -g -c %s
// LOAD: accepted
// NOTE: Without 32-bit comparisons, a signed index is extended once for its
// NOTE: check, and again from the unchecked register for its use.
struct pt_regs {
  unsigned char unused0[112];
  unsigned long di;
};
int buffer[4];
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("kprobe/vfs_read"))) int handle(struct pt_regs *regs) {
  int index = regs->di;
  if (index < 0 || index > 3)
    return 0;
  total = buffer[index];
  return 0;
}
