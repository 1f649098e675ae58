// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// ORACLES: assembly
// With -S an alias is printed as an assignment, which the assembler refuses.
void first(void) {}
void second(void) __attribute__((alias("first")));
