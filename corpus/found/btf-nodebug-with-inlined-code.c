// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A nodebug function never sets the current section, so the lines and
// NOTE: relocations of code inlined into it are recorded in no section.
// WHERE: BTFDebug::beginInstruction
union u0 {
  int m0;
};
int f0_helper(union u0 *p) { return p->m0; }
__attribute__((nodebug)) int f0(void) { return f0_helper(0); }
