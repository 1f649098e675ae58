#include "harness/judge/SelfTest.h"

#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"

namespace bpfhunt {

namespace {
struct Trial {
  StringRef Name;
  StringRef Source;
  std::optional<FindingKind> Wanted;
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
    {"a crash", "#pragma clang __debug crash\n", FindingKind::Crash},
    {"a hang", Endless, FindingKind::Hang, 0.04},
};

static Case caseOf(StringRef Source) {
  return {Language::C,
          Source.str(),
          {{Tool::Clang, {"--target=bpfel", "-O2", "-c"}}}};
}

Error requireBpfTarget(Judge &J) {
  Expected<Verdict> V = J.alone().judge(caseOf(""));
  if (!V)
    return V.takeError();
  return V->Refusal ? requireBpf(J.compiler()) : Error::success();
}

Error selfTest(Judge &J) {
  for (const Trial &T : Trials) {
    if (!T.Wanted && J.baseline())
      continue;
    Expected<Verdict> V =
        J.alone().judge(caseOf(T.Source), {.CpuSeconds = T.CpuSeconds});
    if (!V)
      return V.takeError();
    if (T.Wanted ? !V->Findings.empty() && V->Findings[0].Kind == *T.Wanted
                 : V->outcome() == Outcome::Ok)
      continue;
    return makeError("self-test failed: " + T.Name + " of '" +
                     J.toolchain().Clang + "' was taken for '" +
                     (V->Findings.empty() ? nameOf(V->outcome())
                                          : V->Findings[0].signature()) +
                     "'" + (V->Reason.empty() ? "" : " (" + V->Reason + ")") +
                     ", so its results could not be trusted");
  }
  return Error::success();
}

} // namespace bpfhunt
