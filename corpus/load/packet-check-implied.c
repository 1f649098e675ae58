// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: A check of the packet is removed because an earlier one at a variable
// NOTE: offset implies it. The verifier keeps ranges for each pointer.
struct __sk_buff {
  unsigned len;
  unsigned char unused4[72];
  unsigned data;
  unsigned data_end;
};
struct option {
  unsigned char unused0[1];
  unsigned char length;
};
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  void *cursor = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  int offset = skb->len;
  if (offset < 0)
    offset = 0;
  if (offset > 3)
    offset = 3;
  struct option *option = cursor + offset;
  if ((void *)option + 2 > data_end)
    return 0;
  total = option->length;
  unsigned char *byte = cursor;
  if ((void *)(byte + 1) > data_end)
    return 0;
  total = *byte;
  return 0;
}
