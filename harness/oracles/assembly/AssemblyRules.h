// The rules of the oracle for the printer, the assembler and the disassembler.

#ifndef BPFHUNT_HARNESS_ORACLES_ASSEMBLY_ASSEMBLYRULES_H
#define BPFHUNT_HARNESS_ORACLES_ASSEMBLY_ASSEMBLYRULES_H

#include "harness/oracles/compile/FurtherCompile.h"

#include "harness/machines/assembler/Forms.h"

namespace bpfhunt {

/// What `-S` prints assembles to the object of `-c`.
void checkPrinter(Artifacts &Made, OracleResult &Result);
/// A case of assembly gives the bytes of the reference assembler, or a
/// diagnostic where there are none.
void checkAssembler(Artifacts &Made, OracleResult &Result);
/// Each instruction is disassembled, and that text assembles back to it.
void checkDisassembler(Artifacts &Made, OracleResult &Result);

/// The artifacts of \p Text, assembled for the target of \p Like.
Artifacts &assemble(Artifacts &Like, std::string Text,
                    ArrayRef<std::string> Flags = {});

/// A release that refuses the plainest operands lacks the instruction.
bool canAssemble(Artifacts &Made, const assembly::Form &Shape);

} // namespace bpfhunt

#endif
