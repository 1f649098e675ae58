// RUN: clang --target=bpfel -mcpu=v4 -O2 -g -DPART=1 -c %s
// ORACLES: link
// Both parts define the made-up symbol BPF.JT.0.0 as global and without BTF, so "bpftool gen object" refuses them.
extern long note(long);
#define ARM(n) case n: note(n * 7 + PART); return note(k) + n;
#if PART == 1
long first(long k) {
#else
long second(long k) {
#endif
  switch (k) {
    ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7)
    ARM(8) ARM(9) ARM(10) ARM(11) ARM(12) ARM(13) ARM(14)
  }
  return 0;
}
