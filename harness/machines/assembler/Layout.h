// The reference assembler. It shares no code with LLVM's, and says where each
// statement of a file goes and what its operands are worth. What it does not
// know, such as macros, it declines.

#ifndef BPFHUNT_HARNESS_MACHINES_ASSEMBLER_LAYOUT_H
#define BPFHUNT_HARNESS_MACHINES_ASSEMBLER_LAYOUT_H

#include "harness/machines/assembler/Statement.h"

#include <map>

namespace bpfhunt::assembly {

/// It points into the source, which must outlive it.
struct Layout {
  /// In the order of the source.
  std::vector<Statement> Statements;
  std::map<StringRef, Value> Labels;
  std::map<StringRef, uint64_t> SectionSizes;
  /// What the operands point into.
  std::vector<TokenLine> Lines;
};

/// An error names the line that the reference assembler declines.
Expected<Layout> layOut(StringRef Source);

} // namespace bpfhunt::assembly

#endif
