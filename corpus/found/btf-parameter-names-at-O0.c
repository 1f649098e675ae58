// RUN: clang --target=bpfel -mcpu=v3 -O0 -g -c %s
// NOTE: Parameter names are taken from retained nodes, which -O0 does not
// NOTE: have. The kernel refuses a FUNC with nameless parameters.
// WHERE: BTFDebug::beginFunctionImpl
void f0(int a) {}
