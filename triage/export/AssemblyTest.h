// A finding about the printer, the assembler or the disassembler, as a test in
// the manner of llvm/test/MC/BPF.

#ifndef BPFHUNT_TRIAGE_EXPORT_ASSEMBLYTEST_H
#define BPFHUNT_TRIAGE_EXPORT_ASSEMBLYTEST_H

#include "harness/case/Case.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

/// What a test of \p F says, without the comment markers of its language.
struct TestParts {
  std::vector<std::string> Head;
  /// What its commands read.
  Case Input;
  std::vector<std::string> Checks;
  /// For whoever adopts the test.
  std::string Remark;
};

/// The llvm-mc command for the target of \p C, without a file.
std::string assemblerFor(const Case &C);

/// For a finding in a case of assembly, or one of the disassembler. The checks
/// come from the reference assembler, so no release has to get them right.
TestParts testOfAssembly(const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
