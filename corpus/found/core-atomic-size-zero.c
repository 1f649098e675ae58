// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: _Atomic is not looked through, so sizes and element offsets come out
// NOTE: as 0.
// WHERE: SkipDIDerivedTag, in BPFAbstractMemberAccess.cpp
typedef _Atomic(int) t0;
int f0(void) { return __builtin_preserve_type_info(*(t0 *)0, 1); }
