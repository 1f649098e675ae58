// libbpf's linker refuses a global function whose symbol names no FUNC, and its
// loader does not find such a program's record.

#include "harness/oracles/btf/TypeRules.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

/// A function of C++ or Rust has its plain name, by design.
static bool isMangled(StringRef Symbol) {
  return Symbol.starts_with("_Z") || Symbol.starts_with("_R");
}

bool needsOwnName(const TypeSubject &S, StringRef Symbol) {
  // IR states the name for BTF by itself.
  return S.Made.Input.Lang == Language::C && !isMangled(Symbol);
}

void checkFunctionNames(const TypeSubject &S) {
  llvm::DenseSet<StringRef> Named;
  for (const btf::Type &T : S.Emitted.Types)
    if (T.Kind == btf::TypeKind::Function)
      Named.insert(T.Name);
  std::map<debug::Place, StringRef> Records;
  for (const btf::FunctionRecord &Record : S.Emitted.Functions)
    Records[Record.At.key()] = S.Emitted[Record.Type].Name;

  for (const Symbol &Sym : S.Object.symbols()) {
    auto Record = Records.find({Sym.SectionIndex, Sym.Value});
    // A function with no record at all has no debug info, or is reported.
    if (Sym.Type != llvm::ELF::STT_FUNC ||
        Sym.Binding == llvm::ELF::STB_LOCAL || !Sym.Size ||
        Named.contains(Sym.Name) || Record == Records.end() ||
        isMangled(Sym.Name))
      continue;
    const Symbol *Other = S.Symbols.named(Record->second);
    std::string Detail = formatv(
        "{0}: a global function in the ELF file, whose code has the FUNC '{1}'",
        Sym.Name, Record->second);
    // Inline assembly may define any symbol, and has no debug info.
    if (S.Made.Input.Lang == Language::Assembly ||
        (S.Made.ir() && S.Made.ir()->Uses.AsmWords.count(Sym.Name)))
      continue;
    WantedTypes Right{{{btf::TypeKind::Function, Sym.Name.str()}}};
    if (Other && Other->SectionIndex == Sym.SectionIndex &&
        Other->Value == Sym.Value)
      want(S.Log.report(FindingKind::Btf, "an alias of a function has no FUNC",
                        Detail),
           Right);
    else if (needsOwnName(S, Sym.Name))
      want(S.Log.report(FindingKind::Btf,
                        "a FUNC does not have its symbol's name", Detail),
           Right);
  }
}

} // namespace bpfhunt
