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

using DefinitionPrinter = function_ref<std::string(const Type *)>;

/// All that must come before code that uses \p Roots: the definitions of the
/// types that they reach, and the forward declarations that C needs.
std::string definitionsOf(const TypeTable &Types, ArrayRef<const Type *> Roots,
                          DefinitionPrinter Define = definitionOf);

} // namespace bpfhunt

#endif
