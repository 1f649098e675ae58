#include "harness/verdict/SelfTest.h"

#include "harness/support/Text.h"

namespace bpfhunt {

namespace {
struct Trial {
  StringRef Name;
  StringRef Source;
  std::optional<Kind> Wanted;
  double CpuSeconds = HangSeconds;
};
} // namespace

/// It includes itself 2^50 times: the preprocessor never finishes,
/// and needs no more stack or memory as it goes.
static constexpr StringRef Endless = R"(#if __INCLUDE_LEVEL__ < 50
#include __FILE__
#include __FILE__
#endif
)";

static constexpr Trial Trials[] = {
    {"a good compile", "int f(int x) { return x + 1; }\n", std::nullopt},
    {"a crash", "#pragma clang __debug crash\n", Kind::Crash},
    {"a hang", Endless, Kind::Hang, 0.04},
};

Error selfTest(Judge &J) {
  for (const Trial &T : Trials) {
    Case C{Language::C,
           T.Source.str(),
           {{Tool::Clang, {"--target=bpfel", "-O2", "-c"}}}};
    Expected<Verdict> V = J.judge(C, {.CpuSeconds = T.CpuSeconds});
    if (!V)
      return V.takeError();
    if (T.Wanted ? !V->Findings.empty() && V->Findings[0].Is == *T.Wanted
                 : V->outcome() == Outcome::Ok)
      continue;
    return makeError("self-test failed: " + T.Name + " of '" +
                     J.toolchain().Clang + "' was taken for '" +
                     (V->Findings.empty() ? nameOf(V->outcome())
                                          : V->Findings[0].Signature) +
                     "'" + (V->Reason.empty() ? "" : " (" + V->Reason + ")") +
                     ", so its results could not be trusted");
  }
  return Error::success();
}

} // namespace bpfhunt
