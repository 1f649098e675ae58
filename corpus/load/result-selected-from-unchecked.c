// RUN: clang --target=bpfel -mcpu=v1 -O2 -g -c %s
// LOAD: accepted
// NOTE: The checks of a result become selects on an extended copy, so the
// NOTE: result itself has no range.
struct bpf_sock_ops {
  unsigned op;
};
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("sockops"))) int handle(struct bpf_sock_ops *ops) {
  int result = ops->op;
  if (result < 0 || result > 1)
    return 0;
  return result;
}
