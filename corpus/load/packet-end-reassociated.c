// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: total + (data_end - cursor) is reassociated, so that a number is added
// NOTE: to data_end.
struct __sk_buff {
  unsigned len;
  unsigned char unused4[72];
  unsigned data;
  unsigned data_end;
};
struct option {
  unsigned char unused0[2];
};
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  if (skb->len) {
    total = skb->len;
    void *cursor = (void *)(long)skb->data;
    void *data_end = (void *)(long)skb->data_end;
    struct option *option = cursor;
    if ((void *)(option + 1) > data_end)
      return 0;
    cursor = option + 1;
    total += data_end - cursor;
  }
  return 0;
}
