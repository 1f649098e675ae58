#include "harness/oracles/object/ObjectRules.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

StringRef madeUpSortOf(StringRef Name) {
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

void checkSymbols(Artifacts &Made, OracleResult &Result) {
  for (const Symbol &Sym : Made.object()->symbols()) {
    StringRef Sort = Sym.Undefined ? madeUpSortOf(Sym.Name) : "";
    if (Sort.empty())
      continue;
    // The source may use such a name itself, in assembly or as a label.
    const Artifact<ir::Program> &Source = Made.ir();
    if (!Source)
      Result.skip({Source.reason()});
    else if (!Source->Externs.contains(Sym.Name) &&
             !Source->Uses.AsmWords.count(Sym.Name))
      Result.add({.Kind = FindingKind::Object,
                  .Rule = ("undefined " + Sort).str(),
                  .Detail = formatv(
                      "the compiler made up the symbol {0}, and refers to "
                      "it, but does not define it",
                      Sym.Name),
                  .Wanted = expect(Demand::SymbolIsDefined),
                  .Symbols = {Sym.Name.str()}});
  }
}

} // namespace bpfhunt
