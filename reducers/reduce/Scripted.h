// Reduces any text with a C-Reduce interestingness script as the test.

#ifndef BPFHUNT_REDUCERS_REDUCE_SCRIPTED_H
#define BPFHUNT_REDUCERS_REDUCE_SCRIPTED_H

#include "reducers/engine/Search.h"

namespace bpfhunt {

/// As C-Reduce does, it runs \p Script without arguments in an empty folder
/// that holds the candidate under \p FileName; 0 means interesting. It is an
/// error if \p Text is not. \p Tools, if it is given, comes first on its PATH.
Expected<std::string> reduceWithScript(StringRef Script, StringRef Tools,
                                       StringRef FileName, std::string Text,
                                       unsigned Jobs,
                                       const SearchOptions &Options);

} // namespace bpfhunt

#endif
