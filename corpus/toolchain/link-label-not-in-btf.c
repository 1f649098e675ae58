// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// A function with an asm label keeps its C name in BTF, so libbpf finds no FUNC for its symbol.
int inner_name(void) asm("outer_name");
int inner_name(void) { return 1; }
