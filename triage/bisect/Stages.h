// Takes a compile apart into front end, optimizer and code generator.

#ifndef BPFHUNT_TRIAGE_BISECT_STAGES_H
#define BPFHUNT_TRIAGE_BISECT_STAGES_H

#include "harness/case/Case.h"

namespace bpfhunt {

enum class Stage { FrontEnd, Optimizer, CodeGenerator };

/// "front end", "optimizer" or "code generator".
StringRef nameOf(Stage S);

/// The start of \p C's compile, up to and including \p Last, with textual IR as
/// its product. Nothing if \p C is machine IR or assembly.
std::optional<Case> stopAfter(const Case &C, Stage Last);

/// \p C with the names of values kept in its IR. Numbers are harder to read,
/// and change with each edit.
Case withValueNames(Case C);

/// The rest of \p C's compile, given the IR that its optimizer leaves.
Case startAtCodeGenerator(const Case &C, std::string Optimized);

} // namespace bpfhunt

#endif
