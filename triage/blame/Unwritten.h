// Finds the instruction that reads a register or a stack slot with no value.

#ifndef BPFHUNT_TRIAGE_BLAME_UNWRITTEN_H
#define BPFHUNT_TRIAGE_BLAME_UNWRITTEN_H

#include "harness/readers/object/Code.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

struct UnwrittenRead {
  CodeSpot At;
  /// Nothing for a load from the stack.
  std::optional<uint8_t> Register;
  /// The call that clobbers the register, if one does.
  std::optional<CodeSpot> Call;
};

/// The first read, in a function that ran, of what some path leaves unwritten.
/// Right code may make such reads too, so there is none unless a run has shown
/// that \p F comes of one.
std::optional<UnwrittenRead> findUnwrittenRead(const Code &Text,
                                               const Finding &F);

/// The last instruction that sets r0 before the exit \p At, with no jump
/// between the two.
std::optional<CodeSpot> findResultWriter(const Code &Text, CodeSpot At);

} // namespace bpfhunt

#endif
