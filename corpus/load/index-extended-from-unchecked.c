// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The index is checked as 32 bits, and made again from the 64 bits that
// NOTE: it was cut from.
static unsigned long (*const bpf_ktime_get_ns)(void) = (void *)5;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(void) {
  unsigned index = bpf_ktime_get_ns();
  if (index > 3)
    return 0;
  int local[4] = {};
  local[index] = index;
  if (local[0])
    total = local[0];
  return 0;
}
