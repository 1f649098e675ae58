// RUN: clang --target=bpfel -mcpu=v1 -O2 -g -c %s
// LOAD: accepted
// NOTE: The 32-bit load of data is merged across a loop and extended
// NOTE: afterwards, by shifts of what the verifier takes for a pointer.
struct __sk_buff {
  unsigned char unused0[76];
  unsigned data;
  unsigned data_end;
};
struct task_struct {
  unsigned flags;
} __attribute__((preserve_access_index));
static void *(*const bpf_get_current_task_btf)(void) = (void *)158;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  for (int i = 0; i < 4; ++i) {
    for (int i2 = 0; i2 < 4; ++i2) {
      void *cursor = (void *)(long)skb->data;
      void *data_end = (void *)(long)skb->data_end;
      cursor = cursor + i;
      unsigned char *byte = cursor;
      if ((void *)(byte + 1) > data_end)
        return 0;
      total = *byte;
      struct task_struct *task = bpf_get_current_task_btf();
      total = task->flags;
    }
    void *cursor2 = (void *)(long)skb->data;
    void *data_end2 = (void *)(long)skb->data_end;
    unsigned char *byte2 = cursor2;
    if ((void *)(byte2 + 1) > data_end2)
      return 0;
    total = *byte2;
  }
  return 0;
}
