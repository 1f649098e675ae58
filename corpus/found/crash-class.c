// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -x c++ -c %s
// NOTE: A C++ class reaches llvm_unreachable. It should be a STRUCT.
// WHERE: BTFDebug::visitCompositeType
class s0 {};
void f0(class s0 a0) {}
