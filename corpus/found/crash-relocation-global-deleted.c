// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// NOTE: An access that ends at a row of an array never sets its root type, so
// NOTE: BTF generation reads a null or stray pointer.
// WHERE: BPFAbstractMemberAccess::computeBaseAndAccessKey
struct s0 {
  int m0;
};
void f0(struct s0 (*p)[1][1]) {
  int r = 0;
  r += __builtin_preserve_field_info((*({ &(*p)[0]; }))[0].m0, 0);
}
