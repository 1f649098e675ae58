// RUN: clang --target=bpfeb -mcpu=v3 -O2 -g -c %s
// CALL: f0(bytes:81a6) == 2
// NOTE: An address and an offset query of one field share a relocation, and the
// NOTE: query reads the wrong half of it. The defect is that of
// NOTE: found/wrong-code-offset-query-on-big-endian.c.
struct s1 {
  signed char m3;
};
struct s0 {
  char m1;
  struct s1 m2;
};
union u0 {
  union {
    struct s0 m0;
  };
};
static __attribute__((always_inline)) unsigned long f0_helper(union u0 *p) {
  unsigned long r = 0;
  r += (char *)__builtin_preserve_access_index(&p->m0.m2.m3) - (char *)p;
  r += __builtin_preserve_field_info(p->m0.m2.m3, 0);
  return r;
}
unsigned long f0(union u0 *p) { return f0_helper(p); }
