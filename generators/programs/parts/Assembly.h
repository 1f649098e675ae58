// What the writers of inline assembly share. Each statement has its meaning in
// C. An operand and its use in the meaning are one node, so that a repair
// changes both; the meaning itself cannot go wrong.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_PARTS_ASSEMBLY_H
#define BPFHUNT_GENERATORS_PROGRAMS_PARTS_ASSEMBLY_H

#include "generators/programs/parts/Parts.h"

namespace bpfhunt {

/// An operator as BPF assembly spells it.
struct AsmOperator {
  Op Operator;
  const char *Sign;
  unsigned LeastCpu = 1;

  bool isSigned() const { return Sign[0] == 's'; }
};

/// One of \p Table that the CPU has. The first is in every CPU.
const AsmOperator &chooseAsmOperator(Author &A, ArrayRef<AsmOperator> Table);
Stmt *asmStatement(Author &A, InlineAsm Asm, Expr *Meaning = nullptr);
/// Unsigned, and 32 or 64 bits wide.
const Type *chooseRegisterType(Author &A);
/// An observed integer as wide as \p T.
Expr *writeAsmOutput(Author &A, const Type *T, bool InMemory = false);
AsmOperand writeAsmInput(Author &A, const Type *T);
AsmOperand writeAsmInputOrImmediate(Author &A, const Type *T);

} // namespace bpfhunt

#endif
