// The commands that a report tells its reader to type.

#ifndef BPFHUNT_FUZZERS_REPORT_COMMANDS_H
#define BPFHUNT_FUZZERS_REPORT_COMMANDS_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// "bpfhunt" if PATH leads to the running program, and otherwise its path. That
/// is relative if it can be, unless it has to work \p FromAnywhere.
std::string programName(bool FromAnywhere);

/// The words that export \p F with the compilers of \p Run, up to the finding's
/// folder.
std::vector<std::string> exportCommand(StringRef Program, const RunFolder &Run,
                                       const StoredFinding &F);

} // namespace bpfhunt

#endif
