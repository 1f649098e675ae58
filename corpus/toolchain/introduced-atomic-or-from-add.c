// RUN: clang --target=bpfel -mcpu=v1 -O2 -c %s
// An atomic addition of 0 is turned into an operation that v1 lacks, and is then refused.
void touch(int *p) { __sync_fetch_and_add(p, 0); }
