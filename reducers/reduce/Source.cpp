#include "reducers/reduce/Source.h"
#include "reducers/c/Passes.h"
#include "reducers/ir/Passes.h"
#include "reducers/text/Passes.h"

namespace bpfhunt {

static Error attemptSource(Search &S, std::string Source, StringRef Name) {
  return S.attempt(S.best().withSource(std::move(Source)), Name).takeError();
}

Error reduceSource(Search &S) {
  switch (S.best().Lang) {
  case Language::C:
    return S.repeat(passesOverC());
  case Language::IR:
    if (Error E = attemptSource(S, nameValues(S.best().Source), "names"))
      return E;
    return S.repeat(passesOverIR());
  case Language::MIR:
  case Language::Assembly:
    return S.repeat(passesOverText());
  }
  llvm_unreachable("every language is handled");
}

Expected<Case> withoutUnusedDefinitions(const Case &C, CandidateTest Holds) {
  if (isMachineLevel(C.Lang))
    return C;
  Search S(C, std::move(Holds), /*Jobs=*/1, {.Thorough = true});
  if (Error E = S.repeat(Pass{"definitions",
                              C.Lang == Language::C ? c::dropUnusedDefinitions
                                                    : ir::dropUnusedItems,
                              Effect::KeepsMeaning, Pace::Bulk}))
    return E;
  return S.best();
}

Error polishSource(Search &S) {
  if (S.best().Lang == Language::IR)
    return attemptSource(S, renumberNodes(S.best().Source), "layout");
  if (S.best().Lang != Language::C)
    return Error::success();
  if (Error E =
          S.run({"names", c::shortenNames, Effect::KeepsMeaning, Pace::Bulk}))
    return E;
  return attemptSource(S, formatC(S.best().Source), "layout");
}

} // namespace bpfhunt
