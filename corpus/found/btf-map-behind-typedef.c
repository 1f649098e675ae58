// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A map definition behind a member's typedef or qualifier has its key
// NOTE: and value pruned to FWDs. A loader needs them complete.
// WHERE: BTFDebug::visitMapDefType
union u0 {};
struct {
  const struct {
    union u0 *value;
  } m1;
} a __attribute__((section(".maps")));
