// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An extern function inside a constant expression of an initializer has
// NOTE: no FUNC.
// WHERE: BTFDebug::processGlobalInitializer
void f0();
void *v0 = {&f0 + 1};
