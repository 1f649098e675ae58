// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: Two comparisons become one of size - 1, on a copy of the register.
struct __sk_buff {
  unsigned len;
};
static long (*const bpf_probe_read_kernel)(void *, unsigned, const void *) = (void *)113;
unsigned char buffer[4];
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  int size = skb->len;
  if (size >= 1 && size <= 4) {
    bpf_probe_read_kernel(buffer, size, (void *)(long)buffer[0]);
    return 0;
  }
  return 0;
}
