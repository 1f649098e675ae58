// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// LOAD: accepted
// NOTE: Two tests for null become an or of the two pointers.
struct __sk_buff {
  unsigned len;
};
static void *(*const bpf_map_lookup_elem)(void *, const void *) = (void *)1;
__attribute__((section(".maps"))) struct {
  int (*type)[2];
  int (*max_entries)[16];
  unsigned *key;
  unsigned long *value;
} map;
__attribute__((section(".maps"))) struct {
  int (*type)[2];
  int (*max_entries)[16];
  unsigned *key;
  unsigned long *value;
} map2;
unsigned long total;
__attribute__((section("license"))) char LICENSE[4] = "GPL";
__attribute__((section("tc"))) int handle(struct __sk_buff *skb) {
  unsigned key = skb->len;
  unsigned long *value = bpf_map_lookup_elem(&map, &key);
  unsigned key2 = skb->len;
  unsigned long *value2 = bpf_map_lookup_elem(&map2, &key2);
  if (!value && !value2)
    return 0;
  total = skb->len;
  return 0;
}
