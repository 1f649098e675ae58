// Tests of the assembler and the disassembler, in the manner of
// llvm/test/MC/BPF.

#ifndef BPFHUNT_TRIAGE_EXPORT_ASSEMBLYTEST_H
#define BPFHUNT_TRIAGE_EXPORT_ASSEMBLYTEST_H

#include "harness/artifacts/Artifacts.h"
#include "harness/verdict/Finding.h"
#include "triage/export/TestParts.h"

namespace bpfhunt {

/// The llvm-mc command for the target of \p C, without a file.
std::string assemblerFor(const Case &C);

/// Checks on the rows of `llvm-objdump -s`, for the patterns of the bytes from
/// \p Begin, where a row starts.
std::vector<std::string> checksOnRows(ArrayRef<std::string> Bytes,
                                      uint64_t Begin);

/// Checks on `llvm-objdump -dz`, that no-ops lie between the two offsets.
std::vector<std::string> checksOnPadding(uint64_t Begin, uint64_t End);

/// For a finding in a case of assembly, or one of the disassembler. The checks
/// come from the reference assembler, so no release has to get them right.
TestParts testOfAssembly(Artifacts &Made, const Finding &F);

} // namespace bpfhunt

#endif
