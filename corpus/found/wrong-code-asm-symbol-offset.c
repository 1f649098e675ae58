// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// CALL: f0() == 0
// NOTE: An "i" operand that is a symbol plus an offset is printed without the
// NOTE: offset, so the wrong element is read.
// WHERE: BPFAsmPrinter::printOperand
long g0[1];
int g1[5] = {-1};
int f0(void) {
#ifdef __bpf__
  asm volatile("%0 = %1 ll; %0 = *(u32 *)(%0 + 0)"
               : "=r"(g0[0])
               : "i"(&g1[4])
               : "memory");
#else
  g0[0] = (unsigned)g1[4];
#endif
  return g0[0];
}
