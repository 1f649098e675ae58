// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A definition that was first reached through a pointer is not visited
// NOTE: again as a map, so its value stays a FWD.
// WHERE: BTFDebug::visitMapDefType
struct s0 {};
struct s1 {
  struct {
    struct s0 *value;
  } m1;
};
struct {
  struct s1 *m2;
  struct s1 m3;
} a __attribute__((section(".maps")));
