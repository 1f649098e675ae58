// RUN: clang --target=bpfel -mcpu=v3 -O2 -mllvm -verify-machineinstrs -c %s
// A select among the arguments of a call that uses the stack splits the block, and the new blocks lack the size of the call frame.
void g(int, int, int, int, int, int);
void f(int a) { g(0, 0, !a, 0, 0, 0); }
