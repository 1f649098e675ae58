// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The exit value of a loop is computed with data_end + 1.
struct __sk_buff {
  unsigned char unused0[76];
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
  cursor = cursor + 1;
  int offset = 0;
  while (offset < 3) {
    unsigned char *byte = cursor;
    if ((void *)(byte + 1) > data_end)
      break;
    cursor = byte + 1;
    int number = 0;
    ++offset;
  }
  struct option *option = cursor + offset;
  if ((void *)option + 2 > data_end)
    return 0;
  total = option->length;
  return 0;
}
