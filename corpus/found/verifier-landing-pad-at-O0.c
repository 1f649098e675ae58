// RUN: clang --target=bpfel -mcpu=v3 -O0 -mllvm -verify-machineinstrs -fexceptions -c %s
// NOTE: A landing pad reads the exception pointer from a register that nothing
// NOTE: defines, since BPF names none for it.
// WHERE: BPFTargetLowering, which lacks getExceptionPointerRegister
void note(void);
void f0_release(unsigned long *p);
void f0(void) {
  unsigned long a __attribute__((cleanup(f0_release)));
  note();
}
