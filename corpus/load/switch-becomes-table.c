// RUN: clang --target=bpfel -mcpu=v4 -O2 -g -c %s
// LOAD: accepted
// NOTE: A switch becomes a load from a table, whose contents the verifier does
// NOTE: not know at a variable offset.
struct __sk_buff {
  unsigned len;
};
int buffer[4];
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  int index = 0;
  switch (skb->len) {
  case 0U:
    index = 3;
    break;
  case 1U:
    index = 2;
    break;
  case 2U:
    index = 2;
    break;
  }
  total = buffer[index];
  return 0;
}
