// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: The offset of a member that may not exist is hoisted out of a loop,
// NOTE: above the test of its existence, so libbpf's poison is reached.
struct task_struct {
  unsigned flags;
  unsigned of_another_kernel;
} __attribute__((preserve_access_index));
static void *(*const bpf_get_current_task_btf)(void) = (void *)158;
static long (*const bpf_probe_read_kernel)(void *, unsigned, const void *) = (void *)113;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(void) {
  for (int i = 0; i < 8; ++i) {
    struct task_struct *task = bpf_get_current_task_btf();
    int number = task->flags;
    struct task_struct *task2 = bpf_get_current_task_btf();
    if (!__builtin_preserve_field_info(task2->of_another_kernel, 2))
      break;
    unsigned field = 0;
    bpf_probe_read_kernel(&field, 4, &task2->of_another_kernel);
    number = task->flags;
  }
  return 0;
}
