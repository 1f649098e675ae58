// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A typedef that is first reached as a pruned pointee loses its
// NOTE: btf_decl_tag.
// WHERE: BTFDebug::visitDerivedType
typedef struct s0 t0 __attribute__((btf_decl_tag("two")));
struct s0 {
  t0 *m0;
};
struct {
  struct s0 *key;
} a __attribute__((section(".maps")));
