// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The extension of a 32-bit quotient is removed. The verifier then knows
// NOTE: nothing of the upper half, and the check covers only the lower.
struct xdp_md {
  unsigned data;
  unsigned data_end;
};
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("xdp"))) int handle(struct xdp_md *ctx) {
  void *cursor = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  unsigned char *byte = cursor;
  if ((void *)(byte + 1) > data_end)
    return 2;
  total = *byte;
  unsigned length = *byte / ((unsigned)*byte | 1);
  if (length > 3)
    return 2;
  cursor = cursor + length;
  unsigned char *byte2 = cursor;
  if ((void *)(byte2 + 1) > data_end)
    return 2;
  total = *byte2;
  return 2;
}
