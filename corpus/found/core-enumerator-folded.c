// RUN: clang --target=bpfel -mcpu=v3 -O2 -g -c %s
// NOTE: An enumerator's relocation is put on the 16-bit offset of a load. It
// NOTE: should stay on a 64-bit immediate.
// WHERE: BPFMISimplifyPatchable::checkADDrr
// LINK: https://github.com/llvm/llvm-project/blob/main/llvm/test/CodeGen/BPF/CORE/reloc-instruction-width.ll
enum e0 { E0 = 0 };
int f0(int *p) {
  return *((char *)p + __builtin_preserve_enum_value(*(enum e0 *)E0, 1));
}
