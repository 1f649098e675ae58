// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An unused CO-RE query is taken for a member access, and crashes.
// WHERE: BPFAbstractMemberAccess::removePreserveAccessIndexIntrinsic
// LINK: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/BPF/CORE/intrinsic-unused-result.ll
enum e0 { E0 = 0 };
void f0(void) { __builtin_preserve_enum_value(*(enum e0 *)E0, 1); }
