// Says how much of each source file of the backend was reached.

#ifndef BPFHUNT_FUZZERS_COVERAGE_COVERAGEREPORT_H
#define BPFHUNT_FUZZERS_COVERAGE_COVERAGEREPORT_H

#include "fuzzers/coverage/Blocks.h"

namespace bpfhunt {

// \p Reached has a byte for each block of \p Table.

/// A table of the files, then the functions that were never entered.
void printCoverage(const BlockTable &Table, ArrayRef<uint8_t> Reached,
                   raw_ostream &Out);

/// Every function too, with the addresses of the blocks that were missed.
void printCoverageAsJson(const BlockTable &Table, ArrayRef<uint8_t> Reached,
                         raw_ostream &Out);

} // namespace bpfhunt

#endif
