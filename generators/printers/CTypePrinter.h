// Prints the model's types as C. Nothing recurses, so types may nest to any
// depth.

#ifndef BPFHUNT_GENERATORS_PRINTERS_CTYPEPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_CTYPEPRINTER_H

#include "generators/model/Type.h"

namespace bpfhunt {

/// Declares \p Name, with no semicolon: `int (*name)[3]`. Without a name it is
/// the spelling for a cast. A function's parameters keep their names.
std::string declarationOf(const Type *T, StringRef Name = "");

/// `__attribute__((Text))`
std::string attribute(const Twine &Text);

/// `__attribute__((btf_decl_tag("a")))` for each tag, each after a space.
std::string declTags(ArrayRef<std::string> Tags);

/// The definition of a named record, enum or typedef, with its semicolon.
std::string definitionOf(const Type *T);

/// All that must come before code that uses the table's types: definitions, and
/// the forward declarations that C needs.
std::string definitionsOf(const TypeTable &Types);

using DefinitionPrinter = function_ref<std::string(const Type *)>;

/// The same for just \p Roots and the types that they reach.
std::string definitionsOf(const TypeTable &Types, ArrayRef<const Type *> Roots,
                          DefinitionPrinter Define = definitionOf);

/// \p Roots and all that they reach, each once.
std::vector<const Type *> reachableFrom(ArrayRef<const Type *> Roots);

} // namespace bpfhunt

#endif
