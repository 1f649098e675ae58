// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A map definition whose inner maps have its own type is followed
// NOTE: without end. Each type should be visited once.
// WHERE: BTFDebug::visitMapDefType
struct s0 {
  struct s0 *m1[];
};
struct s0 v0 __attribute__((section(".maps")));
