#include "triage/rank/Rank.h"

#include "harness/support/Json.h"
#include "triage/bisect/Rejection.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

// The points of every reason are in this file, and in docs/ranking.md.
static constexpr int BaselineRegression = 100, NewestRegression = 30,
                     RecentRegression = 15, OldRegression = 5, Fixed = -100;
/// A regression of at most this many releases before the newest is recent.
static constexpr unsigned RecentReleases = 2;
/// Older releases ignore CO-RE's attributes and write little BTF, so a case may
/// pass there only because it asks nothing of them.
static constexpr unsigned FirstComparableRelease = 13;
static constexpr int CommonCode = -20, Reported = -15, VerifiersLimit = -50;

static RankReason harmOf(FindingKind Kind) {
  using enum FindingKind;
  switch (Kind) {
  case WrongCode:
    return {"silent",
            "It is silent: the compile succeeds, and the program does the "
            "wrong thing.",
            60};
  case Core:
    return {"silent",
            "It is silent: the program is relocated wrongly, or not at all.",
            50};
  case Object:
    return {"silent", "It is silent: the compile succeeds with a bad object.",
            40};
  case Btf:
    return {"silent",
            "It is silent, but harms the type information and not the code.",
            25};
  case Assembly:
    return {"assembly tools",
            "It harms only builds that print, read or disassemble assembly.",
            20};
  case Load:
    return {"loud", "It is loud: the program does not load.", 35};
  case Crash:
  case Hang:
  case Memory:
  case Fatal:
    return {"loud", "It is loud: the compile fails.", 30};
  case Verifier:
    return {"verifier only",
            "Only LLVM's machine verifier complains; the code may be right.",
            10};
  }
  llvm_unreachable("every kind is handled");
}

static RankReason reachOf(const Exposure &E) {
  switch (E.Input) {
  case Reach::OrdinaryC:
    return {"ordinary C", "Ordinary C shows it, at ordinary flags.", 0};
  case Reach::RareConstruct:
    return {"with " + E.Needs,
            "C with " + E.Needs + " shows it, at ordinary flags.", -10};
  case Reach::RareFlags:
    return {"needs " + E.Needs, "C shows it only with " + E.Needs + ".", -20};
  case Reach::Assembly:
    return {"from assembly", "Its case is hand-written assembly.", -15};
  case Reach::Cxx:
    return {"from C++", "Its case is C++.", -20};
  case Reach::IR:
    return {"from IR", "Its case is IR; no C is known to show it.", -25};
  case Reach::AbsurdSize:
    return {"absurd size", "Its case has " + E.Needs + ".", -45};
  }
  llvm_unreachable("every reach is handled");
}

static void addHistory(ArrayRef<ReleaseVerdict> Row, Rank &R) {
  std::vector<const ReleaseVerdict *> Judged;
  for (const ReleaseVerdict &V : Row)
    if (V.Kind == Standing::Bad ||
        (V.On.Release >= FirstComparableRelease && V.Kind != Standing::Other &&
         V.Kind != Standing::Unjudged))
      Judged.push_back(&V);
  auto IsBad = [](const ReleaseVerdict *V) { return V->Kind == Standing::Bad; };
  auto LastBad = std::find_if(Judged.rbegin(), Judged.rend(), IsBad);
  if (LastBad == Judged.rend())
    return;
  const ReleaseVerdict &Newest = *Judged.back();
  if (LastBad != Judged.rbegin()) {
    std::string Label = (*std::prev(LastBad))->label();
    R.Reasons.push_back(
        {"gone in " + Label, "It no longer shows in " + Label + ".", Fixed});
    return;
  }

  auto Before = std::find_if_not(LastBad, Judged.rend(), IsBad);
  const ReleaseVerdict &First = **std::prev(Before);
  if (Before != Judged.rend() && (*Before)->Kind == Standing::Good) {
    // It is as old as the releases that were not tried allow.
    unsigned Earliest = std::min((*Before)->On.Release + 1, First.On.Release);
    unsigned Age = Newest.On.Release - Earliest;
    R.IsRegression = true;
    R.Reasons.push_back(
        {Earliest == First.On.Release ? "broke in " + First.label()
                                      : "broke after " + (*Before)->label(),
         formatv("It is a regression: {0} does not show it, and {1} does.",
                 (*Before)->label(), First.label()),
         !Age                    ? NewestRegression
         : Age <= RecentReleases ? RecentRegression
                                 : OldRegression});
  } else if (&First != &Newest || Before != Judged.rend()) {
    R.Reasons.push_back(
        {"since " + First.label(),
         Before == Judged.rend()
             ? "It is in " + First.label() + " already."
             : formatv("It came with {0}; {1} refused the case.", First.label(),
                       (*Before)->label())
                   .str()});
  }
  if (Judged.size() == 1)
    R.Reasons.push_back({Row.size() > 1 ? "seen in " + Newest.label() : "",
                         "Only " + Newest.label() + " could be judged."});
  else
    R.Reasons.push_back({"", "It is alive in " + Newest.label() +
                                 (&Newest == &Row.back()
                                      ? "."
                                      : ", the newest that could be judged.")});
}

static void addOtherTarget(OtherTarget OnX86, Rank &R) {
  if (OnX86 == OtherTarget::Fails)
    R.Reasons.push_back({"x86-64 too",
                         "x86-64 shows it too, so it is not the BPF backend's.",
                         CommonCode});
  else if (OnX86 == OtherTarget::Passes)
    R.Reasons.push_back({"", "It is BPF's own: x86-64 gets the case right."});
  else if (OnX86 == OtherTarget::Unrelated)
    R.Reasons.push_back({"", "It is in what only BPF has."});
}

Rank rankOf(const Finding &F, ArrayRef<ReleaseVerdict> Row,
            const Exposure &Exposed, bool IsReported) {
  Rank R{{harmOf(F.Kind)}};
  if (F.IsRegression) {
    R.IsRegression = true;
    R.Reasons.push_back(
        {"regression", "It is a regression: the baseline gets the case right.",
         BaselineRegression});
  } else {
    addHistory(Row, R);
  }
  R.Reasons.push_back(reachOf(Exposed));
  addOtherTarget(Exposed.OnX86, R);
  if (mayBeVerifiersLimit(F, Row))
    R.Reasons.push_back({"may be the verifier's limit",
                         VerifiersLimitNote.str(), VerifiersLimit});
  if (IsReported)
    R.Reasons.push_back({"reported", "It is already reported.", Reported});
  return R;
}

int Rank::score() const {
  int Sum = 0;
  for (const RankReason &Reason : Reasons)
    Sum += Reason.Points;
  return Sum;
}

std::string Rank::brief() const {
  std::vector<StringRef> Parts;
  for (const RankReason &Reason : Reasons)
    if (!Reason.Brief.empty())
      Parts.push_back(Reason.Brief);
  return llvm::join(Parts, ", ");
}

std::string Rank::explanation() const {
  return llvm::join(
      llvm::map_range(Reasons, std::mem_fn(&RankReason::Sentence)), " ");
}

llvm::json::Object keysOf(const Rank &R) {
  llvm::json::Array Sentences;
  for (const RankReason &Reason : R.Reasons)
    Sentences.push_back(jsonText(Reason.Sentence));
  return llvm::json::Object{{"score", R.score()},
                            {"brief", jsonText(R.brief())},
                            {"reasons", std::move(Sentences)}};
}

} // namespace bpfhunt
