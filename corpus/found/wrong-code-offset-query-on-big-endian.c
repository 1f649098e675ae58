// RUN: clang --target=bpfeb -mcpu=v3 -O2 -g -c %s
// CALL: f0(bytes:81a6cbf0153a5f84) == 0x153a5f99
// NOTE: An access and an offset query of one field share a 64-bit placeholder.
// NOTE: The query loads 32 bits of it, which on bpfeb are the high half, so
// NOTE: the offset is 0.
// WHERE: BPFAbstractMemberAccess::transformGEPChain
struct s0 {
  int m0;
  int m1;
} __attribute__((preserve_access_index));
unsigned long f0(struct s0 *p) {
  unsigned long r = 0;
  r += p->m1;
  r +=
      *(unsigned char *)((char *)p + (__builtin_preserve_field_info(p->m1, 0)));
  return r;
}
