// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -x c++ -c %s
// NOTE: A basic type that BTF has no encoding for becomes void. The defect is
// NOTE: that of found/btf-complex-is-void.c.
decltype(nullptr) v0;
