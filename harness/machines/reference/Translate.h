// Turns IR into what the IR interpreter runs. What it cannot express becomes an
// operation that says so, and so costs only the runs that reach it.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATE_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATE_H

#include "harness/machines/interpreter/Image.h"
#include "harness/machines/reference/Bytecode.h"
#include "harness/readers/ir/Program.h"

namespace bpfhunt::ref {

/// Shared globals get the addresses that they have in \p Loaded, which is the
/// image of \p Compiled. \p Source must outlive the result.
Module translate(const ir::Program &Source, const BpfObject &Compiled,
                 const Image &Loaded, world::Places &Names);

/// Whether the answer to such a query is an input. All others describe the
/// layout that the program was compiled with.
bool isLeftToLoader(btf::CoreKind Kind);

/// The root that holds the answer to a query about the member, enumerator or
/// record \p Name, and its sort.
std::pair<std::string, world::Sort> answerTo(btf::CoreKind Kind,
                                             StringRef Name);

/// The root that says whether the weak extern \p Symbol is missing.
std::string absenceOf(StringRef Symbol);

} // namespace bpfhunt::ref

#endif
