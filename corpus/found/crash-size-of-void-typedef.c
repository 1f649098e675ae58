// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The size of a typedef of void is read through a null pointer.
// WHERE: BPFAbstractMemberAccess::computeAccessKey
typedef void t0;
int f0(void) { return __builtin_preserve_type_info(*(t0 *)0, 1); }
