#include "harness/oracles/btf/TypeRules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm::ELF;

namespace bpfhunt {

SymbolIndex::SymbolIndex(const BpfObject &Object) {
  for (const Symbol &S : Object.symbols()) {
    if (S.Name.empty() || S.Type == STT_FILE || S.Type == STT_SECTION)
      continue;
    ByName.try_emplace(S.Name, &S);
    if (S.SectionIndex && (S.Type == STT_OBJECT || S.Type == STT_FUNC))
      ByPlace.insert({{S.SectionIndex, S.Value}, &S});
  }
}

const Symbol *SymbolIndex::of(const debug::Declaration &D) const {
  // In IR, \1 marks a name that is not to be mangled.
  const Symbol *Named = named(D.symbolName().ltrim('\1'));
  if (!D.At.first ||
      (Named && D.At == debug::Place(Named->SectionIndex, Named->Value)))
    return Named;
  // A static local is `function.name.N`, and a clone or a piece `name.N`.
  // Aliases and empty variables share their place with others.
  const Symbol *Found = nullptr;
  for (const auto &[At, S] : llvm::make_range(ByPlace.equal_range(D.At))) {
    if (!llvm::is_contained(llvm::split(S->Name, '.'), D.symbolName()) &&
        !(S->Name.starts_with("_Z") && S->Name.contains(D.Name)))
      continue;
    if (Found)
      return nullptr;
    Found = S;
  }
  return Found;
}

const Symbol *SymbolIndex::functionAt(debug::Place At) const {
  for (auto Before = ByPlace.upper_bound(At); Before != ByPlace.begin();) {
    const Symbol *S = (--Before)->second;
    if (S->SectionIndex != At.first)
      break;
    if (S->Type == STT_FUNC && At.second - S->Value < S->Size)
      return S;
  }
  return nullptr;
}

} // namespace bpfhunt
