#include "triage/rank/Exposure.h"

#include "harness/support/Json.h"
#include "triage/rank/OtherTarget.h"
#include "triage/rank/Reach.h"

namespace bpfhunt {

static constexpr StringRef ReachNames[] = {
    "ordinary-c", "rare-construct", "rare-flags", "assembly", "c++",
    "ir",         "absurd-size"};
static constexpr StringRef OtherTargetNames[] = {"untried", "unrelated",
                                                 "passes", "fails"};

Exposure estimateExposure(const Case &C) {
  Exposure E;
  std::tie(E.Input, E.Needs) = estimateReach(C);
  return E;
}

Expected<Exposure> measureExposure(Judge &J, const Case &C, const Finding &F) {
  Expected<Requirement> Needed = measureReach(J, C, F);
  if (!Needed)
    return Needed.takeError();
  Expected<OtherTarget> OnX86 = tryOnX86(J.alone(), C, F);
  if (!OnX86)
    return OnX86.takeError();
  return Exposure{Needed->first, Needed->second, *OnX86};
}

llvm::json::Object keysOf(const Exposure &E) {
  return llvm::json::Object{
      {"reach", ReachNames[static_cast<size_t>(E.Input)]},
      {"needs", jsonText(E.Needs)},
      {"x86_64", OtherTargetNames[static_cast<size_t>(E.OnX86)]}};
}

std::optional<Exposure> readExposure(const llvm::json::Object &Keys) {
  const StringRef *Input =
      llvm::find(ReachNames, Keys.getString("reach").value_or(""));
  const StringRef *OnX86 =
      llvm::find(OtherTargetNames, Keys.getString("x86_64").value_or(""));
  if (Input == std::end(ReachNames) || OnX86 == std::end(OtherTargetNames))
    return std::nullopt;
  return Exposure{static_cast<Reach>(Input - ReachNames),
                  Keys.getString("needs").value_or("").str(),
                  static_cast<OtherTarget>(OnX86 - OtherTargetNames)};
}

} // namespace bpfhunt
