// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The caller stops passing an argument that a global function does not
// NOTE: use, but the verifier checks every argument against the BTF.
struct __sk_buff {
  unsigned len;
};
struct task_struct {
  unsigned flags;
} __attribute__((preserve_access_index));
static void *(*const bpf_get_current_task_btf)(void) = (void *)158;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((noinline)) int step(int x) {
  int number = x;
  struct task_struct *task = bpf_get_current_task_btf();
  total = task->flags;
  return 0;
}
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  total = step(skb->len);
  return 0;
}
