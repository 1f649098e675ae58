// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: preserve_static_offset turns the accesses under a field query into
// NOTE: plain ones, so the query has no field and crashes the compiler.
// WHERE: removePAICalls, in BPFPreserveStaticOffset.cpp
struct s0 {
  int m0;
} __attribute__((preserve_static_offset));
int f0(struct s0 *p) { return __builtin_preserve_field_info(p->m0, 0); }
