#include "harness/oracles/Oracle.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

ArrayRef<Oracle> allOracles() {
  using enum FindingKind;
  static const Oracle All[] = {
      {"compile", {Crash, Hang, Memory, Fatal, Verifier}, judgeCompile},
      {"object", {Object}, judgeObject},
      {"calls", {WrongCode}, judgeCalls},
      {"effects", {WrongCode}, judgeEffects},
      {"btf", {Btf}, judgeBtf},
      {"core", {Core}, judgeCore},
      {"relocate", {Core}, judgeRelocated},
      {"assembly",
       {Assembly},
       judgeAssembly,
       /*Share=*/40,
       /*JudgesRefusedAssembly=*/true},
      {"repeat", {Object, Btf}, judgeRepeated, /*Share=*/20},
      {"link", {Object, Btf, Core, WrongCode}, judgeLinked, /*Share=*/15},
      {"load", {Load}, judgeLoad},
  };
  return All;
}

Error checkOracleNames(ArrayRef<std::string> Names) {
  SmallVector<StringRef> Optional{"all"};
  for (const Oracle &O : allOracles())
    if (O.Share)
      Optional.push_back(O.Name);
  for (StringRef Name : Names)
    if (Name != "all" && llvm::none_of(allOracles(), [&](const Oracle &O) {
          return O.Name == Name;
        }))
      return makeError("there is no oracle '" + Name + "'; choose from " +
                       llvm::join(Optional, ", "));
  return Error::success();
}

bool asksForOptionalOracle(const Case &C) {
  return llvm::any_of(allOracles(),
                      [&](const Oracle &O) { return O.Share && O.runsOn(C); });
}

} // namespace bpfhunt
