// Shows what one pass does to the IR or the machine IR of a case.

#ifndef BPFHUNT_TRIAGE_EXPORT_PASSCHANGE_H
#define BPFHUNT_TRIAGE_EXPORT_PASSCHANGE_H

#include "triage/bisect/Locate.h"

namespace bpfhunt {

/// A diff of the function before and after the pass that \p Where names. Empty
/// if that pass changes nothing, or too much to read.
Expected<std::string> changeByPass(Compiler &Compile, const Whereabouts &Where);

} // namespace bpfhunt

#endif
