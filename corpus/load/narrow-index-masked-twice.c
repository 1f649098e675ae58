// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: A narrow index is masked once for its check, and again from the
// NOTE: unchecked register for its use.
struct __sk_buff {
  unsigned len;
};
int buffer[6];
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  unsigned short index = skb->len;
  if (index > 5)
    return 0;
  buffer[index] = buffer[0];
  return 0;
}
