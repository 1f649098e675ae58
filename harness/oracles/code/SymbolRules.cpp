#include "harness/oracles/code/ObjectRules.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// What sort of symbol the compiler would give this name; empty if it could be
/// a program's or a runtime library's, which someone else may define.
static StringRef madeUpSortOf(StringRef Name) {
  if (Name.starts_with("BPF.JT.") || Name.starts_with(".LJTI"))
    return "jump table";
  if (Name.starts_with(".Ltmp") || Name.starts_with(".LBB"))
    return "label";
  if (Name.starts_with("llvm."))
    return Name.contains('$') || Name.contains(':') ? "CO-RE placeholder"
                                                    : "intrinsic";
  if (Name.starts_with(".L"))
    return "private variable";
  // No identifier has a dot. Clang names a static local FUNCTION.NAME.
  return Name.contains('.') ? "local variable" : "";
}

/// Whether \p Source leaves \p Name undefined itself: with an assembler name in
/// C, or with a declaration in IR.
static bool declares(const Case &C, StringRef Name) {
  StringRef Source = C.Source;
  if (C.Lang == Language::C)
    return Source.contains(("\"" + Name + "\"").str()) ||
           (Source.contains("asm") && Source.contains(Name));
  if (Name.starts_with("llvm."))
    return Source.contains(Name) && !Source.contains(("@" + Name + "(").str());
  return llvm::any_of(llvm::split(Source, '\n'), [&](StringRef Line) {
    return Line.contains(Name) &&
           (Line.ltrim().starts_with("declare") || Line.contains(" extern") ||
            Line.contains("available_externally") || Line.contains("asm "));
  });
}

void checkSymbols(const Subject &S, const Code &, Verdict &V) {
  for (const Symbol &Sym : S.Object.symbols()) {
    StringRef Sort = Sym.Undefined ? madeUpSortOf(Sym.Name) : "";
    if (!Sort.empty() && !declares(S.Input, Sym.Name))
      V.add({Kind::Object, ("undefined " + Sort).str(),
             formatv("the compiler made up the symbol {0}, and refers to it, "
                     "but does not define it",
                     Sym.Name)});
  }
}

} // namespace bpfhunt
