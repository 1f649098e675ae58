// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: Code inlined into a nodebug function is recorded with the state of the
// NOTE: function before: in no section, or without its relocations.
// WHERE: BTFDebug::beginInstruction
union u0 {
  int m0;
};
int f0_helper(union u0 *p) { return p->m0; }
__attribute__((nodebug)) int f0(void) { return f0_helper(0); }
