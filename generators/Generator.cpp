#include "generators/Generator.h"

#include "generators/assembly/AsmFamily.h"
#include "generators/linkage/LinkageFamily.h"
#include "generators/programs/ProgramFamilies.h"
#include "generators/types/TypeFamilies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

ArrayRef<const Family *> allFamilies() {
  static const Family *const All[] = {
      &NestingFamily, &GotoFamily,  &ExecFamily,    &CsmithFamily,
      &MapsFamily,    &TypesFamily, &CoreFamily,    &IRFamily,
      &LinkageFamily, &AsmFamily,   &ProgramsFamily};
  return All;
}

static Error checkExists(StringRef Name) {
  SmallVector<StringRef> Known;
  for (const Family *F : allFamilies())
    Known.push_back(F->Name);
  if (llvm::is_contained(Known, Name))
    return Error::success();
  return makeError("there is no family '" + Name + "'; choose from " +
                   llvm::join(Known, ", "));
}

Expected<std::vector<const Family *>>
selectFamilies(ArrayRef<std::string> Names, const Capabilities &Supported) {
  for (const std::string &Name : Names)
    if (Error E = checkExists(Name))
      return E;

  // The registry's order, so that the order of the names changes no case.
  std::vector<const Family *> Selected;
  for (const Family *F : allFamilies()) {
    if (!Names.empty() && !llvm::is_contained(Names, F->Name))
      continue;
    std::string Lacking = F->Lacks(Supported);
    if (Lacking.empty())
      Selected.push_back(F);
    else if (!Names.empty())
      return makeError("family '" + F->Name + "' cannot be used: it needs " +
                       Lacking);
  }
  if (Selected.empty())
    return makeError("no family can be used with this toolchain");
  return Selected;
}

Drawn drawCase(ArrayRef<const Family *> Families, uint64_t Seed,
               uint64_t Number) {
  // Mixing the seed first keeps neighbouring seeds from sharing cases.
  Choices Draw = Choices::fromSeed(Choices::fromSeed(Seed).bits() ^ Number);
  Choices Source = Choices::fromSeed(Draw.bits());
  SmallVector<unsigned> Weights;
  for (const Family *F : Families)
    Weights.push_back(F->Weight);
  return {Families[Draw.weighted(Weights)], std::move(Source)};
}

} // namespace bpfhunt
