// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// RELOCATE: -DMOVED
// CALL: f0(bytes:81a6cb) == 0
// NOTE: An access through an array of named rows gets no relocation. The defect
// NOTE: is that of found/core-named-rows.c.
#ifdef MOVED
struct s0 {
  signed char a[1];
};
#else
struct s0 {};
#endif
typedef struct s0 t0[1];
unsigned long f0(t0 (*p)[2]) {
  return (char *)__builtin_preserve_access_index(&(*p)[1]) - (char *)p;
}
