// Where in one compile a defect lies.

#ifndef BPFHUNT_TRIAGE_BISECT_LOCATE_H
#define BPFHUNT_TRIAGE_BISECT_LOCATE_H

#include "harness/judge/Judge.h"
#include "triage/bisect/Stages.h"

namespace bpfhunt {

struct Whereabouts {
  Stage In = Stage::CodeGenerator;
  /// Empty if no pass can be told.
  std::string Pass;
  /// The flags without which it does not show.
  std::vector<std::string> Flags;
  /// If it shows with every optional pass skipped: the likeliest of the others,
  /// and why.
  std::string Suspect;
  /// If experiments found the pass: the form of the case that they were made
  /// on, and the pass's number there, or 0 if it cannot be skipped.
  std::optional<Case> Bisected;
  size_t PassNumber = 0;
};

/// \p F has been through blameInParts().
Expected<Whereabouts> locate(Judge &J, const Case &C, const Finding &F);

} // namespace bpfhunt

#endif
