// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// NOTE: The generic constraint "o" is a fatal error. It should be taken as
// NOTE: "m".
// WHERE: BPFDAGToDAGISel::SelectInlineAsmMemoryOperand
void f0(long a) { asm("*(u64 *)%0 = %1" : "=o"(a) : "r"(0UL)); }
