// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: local[3 - index] is addressed by subtracting the index from a stack
// NOTE: pointer.
struct __sk_buff {
  unsigned len;
};
int buffer[4];
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  unsigned long index = skb->len;
  if (index > 3)
    return 0;
  unsigned char local[4] = {};
  local[0] = local[3 - index];
  buffer[index] = buffer[0];
  return local[0] & 1 ? 2 : 0;
}
