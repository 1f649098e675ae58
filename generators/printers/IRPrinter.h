// Prints each part of the model into a module of LLVM IR.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_IRPRINTER_H

#include "generators/model/Access.h"
#include "generators/model/Program.h"
#include "generators/printers/IRModule.h"

namespace bpfhunt {

/// With debug info. As with rustc, a variable's IR type is just its bytes.
void printAsIR(const TranslationUnit &Unit, IRModule &Module);

/// With a CO-RE intrinsic for each step that has a constant index. Records must
/// have their natural layout and no bitfields, and \p F no global, no copy and
/// no FieldRead.
void printAsIR(const AccessFunction &F, TypeTable &Types, IRModule &Module);

/// Styles of code that mean the same.
ArrayRef<Feature> irProgramFeatures();

/// \p Code must have no Repeat, no range of cases and no helper.
void printAsIR(Program &Code, bool BigEndian, bool DebugInfo, IRModule &Module);

} // namespace bpfhunt

#endif
