// What a change did, in words.

#ifndef BPFHUNT_FUZZERS_REPORT_COMPARISON_H
#define BPFHUNT_FUZZERS_REPORT_COMPARISON_H

#include "fuzzers/store/Summary.h"

namespace bpfhunt {

struct Paragraph {
  std::string Text;
  /// A list that follows it.
  std::vector<std::string> Items;
};

/// What changed, broke and was mended, and how the size of the code moved.
/// Empty if nothing was compared with a baseline.
std::vector<Paragraph> describeComparison(const Tally &Count);

void printParagraphs(ArrayRef<Paragraph> All, raw_ostream &Out);

} // namespace bpfhunt

#endif
