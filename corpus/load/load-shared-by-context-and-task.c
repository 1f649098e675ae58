// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: A load of the context and one of a task are merged into one
// NOTE: instruction, which the verifier has to rewrite differently for each.
struct __sk_buff {
  unsigned len;
  unsigned char unused4[72];
  unsigned data;
  unsigned data_end;
};
struct task_struct {
  unsigned flags;
} __attribute__((preserve_access_index));
static void *(*const bpf_map_lookup_elem)(void *, const void *) = (void *)1;
static void *(*const bpf_get_current_task_btf)(void) = (void *)158;
__attribute__((section(".maps"))) struct {
  int (*type)[2];
  int (*max_entries)[16];
  unsigned *key;
  unsigned long *value;
} map;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  unsigned key = skb->len;
  unsigned long *value = bpf_map_lookup_elem(&map, &key);
  if (!value)
    return 0;
  total = *value;
  return 0;
}
__attribute__((section("tc"))) int handle2(struct __sk_buff *skb) {
  unsigned key2 = skb->len;
  unsigned long *value2 = bpf_map_lookup_elem(&map, &key2);
  if (!value2)
    return 0;
  total = *value2;
  void *cursor = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  unsigned char *byte = cursor;
  if ((void *)(byte + 1) > data_end)
    return 0;
  int number = *byte;
  struct task_struct *task = bpf_get_current_task_btf();
  total = task->flags;
  unsigned key3 = task->flags == 0 ? skb->len : task->flags;
  unsigned long *value3 = bpf_map_lookup_elem(&map, &key3);
  if (!value3)
    return 0;
  total = number;
  return 0;
}
