// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Pruned pointees are resolved by name, so a pointer gets another record
// NOTE: of that name. It should get its own, or a FWD.
// WHERE: BTFDebug::endModule
typedef int t0;
int f0(void) { return __builtin_preserve_type_info(*(t0 *)0, 0); }
int f1(void) {
  typedef int *t0;
  return __builtin_preserve_type_info(*(t0 *)0, 0);
}
