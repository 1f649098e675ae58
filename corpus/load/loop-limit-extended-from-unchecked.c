// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The loop compares its counter with a 64-bit copy of the limit that was
// NOTE: never checked.
struct __sk_buff {
  unsigned len;
  unsigned char unused4[72];
  unsigned data;
  unsigned data_end;
};
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  int limit = skb->len;
  if (limit < 0 || limit > 3)
    return 0;
  for (int i = 0; i < limit; ++i) {
    total = i;
    void *cursor = (void *)(long)skb->data;
    void *data_end = (void *)(long)skb->data_end;
    unsigned char *byte = cursor;
    if ((void *)byte + 1 > data_end)
      return 0;
    total = *byte;
  }
  return 0;
}
