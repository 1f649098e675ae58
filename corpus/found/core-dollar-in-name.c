// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The relocation is parsed back from a symbol's name at the first dollar
// NOTE: sign, which a type's name may hold.
// WHERE: BTFDebug::generatePatchImmReloc
struct s1$x {};
int f0(void) { return __builtin_preserve_type_info(*(struct s1$x *)0, 0); }
