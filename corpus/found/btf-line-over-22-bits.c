// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
#line 4194306
void f0(void) {}
// NOTE: A line number above 4194303 wraps. It should be clamped or left out.
// WHERE: BTFDebug::emitBTFExtSection
