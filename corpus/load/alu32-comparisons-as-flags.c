// RUN: clang --target=bpfel -mcpu=v2 -O2 -g -Xclang -target-feature -Xclang +alu32 -c %s
// LOAD: accepted
// NOTE: With alu32 and without 32-bit jumps, two comparisons are kept as flags
// NOTE: and tested together.
struct __sk_buff {
  unsigned char unused0[48];
  unsigned cb[5];
  unsigned char unused68[8];
  unsigned data;
  unsigned data_end;
};
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  void *cursor = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  int offset = skb->cb[0];
  if (offset < 0 || offset > 3)
    return 0;
  unsigned char *byte = cursor + offset;
  if ((void *)(byte + 1) > data_end)
    return 0;
  total = *byte;
  return 0;
}
