// The parts of lit's and split-file's syntax that only rewrite text.

#ifndef BPFHUNT_HARNESS_CASE_LITSYNTAX_H
#define BPFHUNT_HARNESS_CASE_LITSYNTAX_H

#include "harness/case/Directives.h"
#include "harness/case/RunLines.h"

namespace bpfhunt {

/// The RUN lines among \p All, with lit's DEFINE lines applied.
std::vector<RunLine> runLinesOf(ArrayRef<Directive> All);

/// \p Line as it is when every condition of a `%if` is \p Truth.
std::string chooseBranches(std::string Line, bool Truth);

struct FilePart {
  std::string Name, Text;
  /// The lines of the whole file that it spans, from 1.
  unsigned FirstLine = 0, LastLine = 0;
};

/// What split-file makes of \p Text: each part follows a line "//--- Name".
std::vector<FilePart> splitIntoParts(StringRef Text);

} // namespace bpfhunt

#endif
