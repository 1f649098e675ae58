// RUN: clang --target=bpfel -mcpu=v3 -O2 -gline-tables-only -c %s
// NOTE: With -gline-tables-only the prototype is skipped, and the FUNC gets an
// NOTE: uninitialised type id.
// WHERE: BTFDebug::visitSubroutineType
void f0(void) {}
