// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -DPART=1 -c %s
// ORACLES: link
// Built with -emit-llvm and joined by llvm-link, both parts share one numbered relocation global, and pear_id is relocated as struct apple.
#if PART == 1
struct apple { int pips; };
unsigned long apple_id(void) { return __builtin_btf_type_id(*(struct apple *)0, 1); }
#else
struct pear { long stalk, core; };
unsigned long pear_id(void) { return __builtin_btf_type_id(*(struct pear *)0, 1); }
#endif
