// Prints a program into a module of LLVM IR.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_IRPRINTER_H

#include "generators/model/Program.h"
#include "generators/printers/IRModule.h"

namespace bpfhunt {

/// Styles of code that mean the same.
ArrayRef<Feature> irProgramFeatures();

/// \p Code must have no Repeat, no FieldRead, no range of cases and no helper.
/// Each step of a CO-RE access that has a constant index becomes an intrinsic,
/// so its records must have their natural layout and no bitfields.
void printAsIR(Program &Code, bool BigEndian, bool DebugInfo, IRModule &Module);

} // namespace bpfhunt

#endif
