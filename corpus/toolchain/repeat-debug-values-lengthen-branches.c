// RUN: clang --target=bpfel -mcpu=v4 -O2 -mllvm -gotol-abs-low-bound=4 -c %s
// ORACLES: repeat
// With -g a branch is found to be too far, and gets a gotol that it does not get without.
long f(long b) {
  volatile long kept = 0;
  unsigned unused = 0;
  if ((b >= 1) > (unsigned)kept) {
    unused = 0;
    return kept;
  }
  return 0;
}
