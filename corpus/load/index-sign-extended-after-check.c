// RUN: clang --target=bpfel -mcpu=v4 -O2 -g -c %s
// LOAD: accepted
// NOTE: An offset is checked as 32 bits and then extended by a signed move,
// NOTE: whose range the verifier takes from the unchecked 64 bits.
struct xdp_md {
  unsigned data;
  unsigned data_end;
};
static unsigned long (*const bpf_ktime_get_ns)(void) = (void *)5;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("xdp"))) int handle(struct xdp_md *ctx) {
  void *cursor = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  int length = bpf_ktime_get_ns();
  if (length < 0 || length > 3)
    return 2;
  cursor = cursor + length;
  unsigned char *byte = cursor;
  if ((void *)(byte + 1) > data_end)
    return 2;
  total = 0;
  return 2;
}
