// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: A size is checked as 32 bits, and passed on in a register whose upper
// NOTE: half was never cleared.
struct pt_regs {
  unsigned char unused0[80];
  unsigned long ax;
};
static long (*const bpf_probe_read_user)(void *, unsigned, const void *) = (void *)112;
unsigned char buffer[3];
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("kprobe/vfs_read"))) int handle(struct pt_regs *regs) {
  int size = regs->ax;
  if (size < 0 || size > 3)
    return 0;
  bpf_probe_read_user(buffer, size, (void *)(long)buffer[0]);
  return 0;
}
