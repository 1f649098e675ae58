// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: A CO-RE query whose result is unused crashes the compiler.
// WHERE: BPFAbstractMemberAccess::transformGEPChain, through replaceWithGEP
// LINK: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/BPF/CORE/intrinsic-unused-result.ll
enum e0 { E0 = 0 };
void f0(void) { __builtin_preserve_enum_value(*(enum e0 *)E0, 1); }
