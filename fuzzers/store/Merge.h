// Joins the folders of several runs, such as the shards of one night.

#ifndef BPFHUNT_FUZZERS_STORE_MERGE_H
#define BPFHUNT_FUZZERS_STORE_MERGE_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// Adds each of \p Folders to \p Out. Doing so again changes nothing. Runs on
/// different compilers are refused, since their causes cannot be compared.
Error mergeRuns(ArrayRef<std::string> Folders, Store &Out);

} // namespace bpfhunt

#endif
