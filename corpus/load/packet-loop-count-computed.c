// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The number of passes of a loop is computed from data and data_end, with
// NOTE: 32-bit copies of both.
struct __sk_buff {
  unsigned len;
  unsigned char unused4[72];
  unsigned data;
  unsigned data_end;
};
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  int number = skb->len;
  for (int i = 0; i < 4; ++i) {
    void *cursor = (void *)(long)skb->data;
    void *data_end = (void *)(long)skb->data_end;
    unsigned char *byte = cursor + i;
    if ((void *)byte + 1 > data_end)
      return 0;
    int number2 = *byte;
  }
  return skb->len;
}
