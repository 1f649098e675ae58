// Points at the instruction that is at fault.

#ifndef BPFHUNT_TRIAGE_BLAME_MARKS_H
#define BPFHUNT_TRIAGE_BLAME_MARKS_H

#include "harness/artifacts/Artifacts.h"
#include "harness/verdict/Finding.h"

namespace bpfhunt {

/// An instruction that a patch changes, and the bytes that start there then.
struct PatchedInstruction {
  CodeSpot At;
  StringRef Bytes;
};

/// \p Mend must have been found for \p Object.
std::vector<PatchedInstruction> patchedInstructions(const BpfObject &Object,
                                                    const Patch &Mend);

/// The code of the object of \p Made, with a mark on each instruction that is
/// known to have a part in \p F. The case is judged again, since a stored
/// finding names no instruction. There must be an object.
Expected<std::string> listMarkedCode(Artifacts &Made, const Finding &F);

} // namespace bpfhunt

#endif
