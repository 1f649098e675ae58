// One finding on the page.

#ifndef BPFHUNT_FUZZERS_REPORT_HTMLFINDING_H
#define BPFHUNT_FUZZERS_REPORT_HTMLFINDING_H

#include "fuzzers/store/Store.h"

namespace bpfhunt {

/// \p Number is its place in the ranking. Its id on the page is its name.
void printHtmlFinding(const RunFolder &Run, const StoredFinding &F,
                      size_t Number, raw_ostream &Out);

/// Its status, its kind, and a mark if it is a regression.
std::string htmlTagsOf(const StoredFinding &F);

} // namespace bpfhunt

#endif
