// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The check of a global function's result is removed, since the optimizer
// NOTE: knows its range. The verifier does not.
struct __sk_buff {
  unsigned len;
};
static long (*const bpf_probe_read_kernel)(void *, unsigned, const void *) = (void *)113;
unsigned long total;
unsigned char buffer[6];
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((noinline)) int step(void) {
  return total ? 0 : 1;
}
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  int size = skb->len;
  if (size < 0 || size > 3)
    return 0;
  int offset = step();
  if (offset < 0 || offset > 3)
    return 0;
  unsigned char local[6] = {};
  unsigned char *chosen = buffer[0] ? local : buffer;
  bpf_probe_read_kernel(&chosen[offset], size, (void *)(long)buffer[0]);
  return 0;
}
