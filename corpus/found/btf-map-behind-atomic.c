// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An _Atomic map definition has its key and value pruned to FWDs. The
// NOTE: qualifier should be looked through.
// WHERE: BTFDebug::visitMapDefType
struct s0 {};
_Atomic(struct {
  struct s0 *key;
  int *value;
}) a __attribute__((section(".maps")));
