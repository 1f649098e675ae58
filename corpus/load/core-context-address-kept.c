// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The address of a CO-RE field of the context is shared by two blocks, so
// NOTE: its offset is added to the context pointer.
struct __sk_buff {
  unsigned pkt_type;
  unsigned data;
  unsigned data_end;
} __attribute__((preserve_access_index));
struct option {
  unsigned char kind;
  unsigned char length;
};
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  if (0 < 1) {
    void *cursor = (void *)(long)skb->data;
    void *data_end = (void *)(long)skb->data_end;
    int length = skb->pkt_type;
    if (length >= 0 && length < 4) {
      cursor = cursor + length;
      struct option *option = cursor + length;
      if ((void *)(option + 1) > data_end)
        return 0;
      option->length = option->kind;
    }
  }
  return !(skb->pkt_type < 1);
}
