// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: The qualifiers of a type are stripped down to a null type, which is
// NOTE: then read. It should be a diagnostic.
// WHERE: BPFPreserveDITypeImpl, in BPFPreserveDIType.cpp
void f0(void) { __builtin_btf_type_id(*(const void *)0, 0); }
