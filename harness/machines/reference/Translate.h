// Turns IR into what the IR interpreter runs. What it cannot express becomes an
// operation that says so, and so costs only the runs that reach it.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATE_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATE_H

#include "harness/machines/interpreter/Image.h"
#include "harness/machines/reference/Bytecode.h"
#include "harness/readers/ir/Program.h"

namespace bpfhunt::ref {

/// Shared globals get the addresses that they have in \p Loaded, which is the
/// image of \p Compiled. \p Source must outlive the result. \p IsC says that it
/// was made from C, and not from C++.
Module translate(const ir::Program &Source, const BpfObject &Compiled,
                 const Image &Loaded, world::Places &Names, bool IsC);

/// How the world's loader answers a CO-RE query.
struct LoaderAnswer {
  std::string Root;
  world::Sort Expected;
  /// Whether the compiler's own answer stays unless an input gives another.
  bool IsOptional;

  /// Any instruction holds 15 bits, even as the offset of a load.
  unsigned width() const { return Expected == world::Sort::Flag ? 1 : 15; }
};

/// For a query about the member, enumerator or record \p Name. Nothing for one
/// that keeps the layout which the program was compiled with.
std::optional<LoaderAnswer> answerTo(btf::CoreKind Kind, StringRef Name);

/// The root that says whether the weak extern \p Symbol is missing.
std::string absenceOf(StringRef Symbol);

} // namespace bpfhunt::ref

#endif
