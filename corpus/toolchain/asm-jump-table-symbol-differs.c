// RUN: clang --target=bpfel -mcpu=v4 -O2 -c %s
// ORACLES: assembly
// Through -S the jump table's symbol becomes local and untyped, so the load is relocated against the section, unlike with -c.
extern long note(long);
#define ARM(n) case n: note(n * 7); return note(k) + n;
long dispatch(long k) {
  switch (k) {
    ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7)
    ARM(8) ARM(9) ARM(10) ARM(11) ARM(12) ARM(13) ARM(14)
  }
  return 0;
}
