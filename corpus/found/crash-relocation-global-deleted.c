// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// NOTE: A relocation's placeholder has no type, and BTF generation crashes on
// NOTE: it.
// WHERE: BTFDebug::processGlobalValue
struct s0 {
  int m0;
};
void f0(struct s0 (*p)[1][1]) {
  int r = 0;
  r += __builtin_preserve_field_info((*({ &(*p)[0]; }))[0].m0, 0);
}
