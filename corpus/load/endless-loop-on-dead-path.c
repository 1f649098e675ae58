// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: An empty loop becomes an endless one on a path that no input takes,
// NOTE: which the verifier cannot rule out.
struct __sk_buff {
  unsigned len;
};
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  for (int i = 0; i < 4 && i < (skb->len ^ 1); ++i) {
    int number = i;
  }
  return 0;
}
