// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A map definition inside a union has its key and value pruned to FWDs.
// NOTE: Unions should be entered as structs are.
// WHERE: BTFDebug::visitMapDefType
struct s0 {};
union {
  struct {
    struct s0 *value;
  } m1;
} a __attribute__((section(".maps")));
