// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: data_end - (cursor + 1) becomes data_end + ~cursor, which is an xor on
// NOTE: a pointer.
struct state {
  int packets;
  int bytes;
};
struct __sk_buff {
  unsigned char unused0[76];
  unsigned data;
  unsigned data_end;
};
struct option {
  unsigned char kind;
  unsigned char unused1[1];
};
static long (*const bpf_loop)(unsigned, void *, void *, unsigned long) = (void *)181;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
static long each(unsigned round, struct state *shared2) {
  return 0;
}
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  void *cursor = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct option *option = cursor;
  if ((void *)(option + 1) > data_end)
    return 0;
  total = option->kind;
  struct state shared = {};
  bpf_loop(0, each, &shared, 0);
  unsigned char *byte = cursor;
  if ((void *)byte + 1 > data_end)
    return 0;
  cursor = byte + 1;
  total = *byte;
  total = data_end - cursor;
  return 0;
}
