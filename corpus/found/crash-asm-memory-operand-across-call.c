// RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
// NOTE: The register allocator asks for the class of the address in an "m"
// NOTE: operand, and BPF names no class for pointers.
// WHERE: BPFRegisterInfo, which lacks getPointerRegClass
void f(void *a);
int g0;
int f0(void);
int f1(int *a, int b, int c) {
  int v0 = b;
  int v1 = 0;
  b = f0();
  switch (0) {
  case 0:
    asm("*(u64 *)%0 = %1" : "=m"(g0) : "r"(0UL));
  }
  v1 += v0;
  f(a);
  return c ^ g0 ^ v1 ^ b;
}
