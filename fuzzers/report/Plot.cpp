#include "fuzzers/report/Plot.h"

#include "harness/support/Text.h"

namespace bpfhunt {

static constexpr double Left = 64, Right = 400, Top = 12, Bottom = 140;

namespace {
struct Curve {
  StringRef Title, Unit;
  /// Where the horizontal axis ends.
  double End = 0;
  std::string Remark;
  /// Whether the value jumps at each point, and does not move between them.
  bool IsSteps = true;
  /// In the order of the horizontal axis.
  std::vector<std::pair<double, double>> Points;
};
} // namespace

static std::string draw(const Curve &C) {
  double Last = C.Points.empty() ? 0 : C.Points.back().second;
  double Most = std::max(Last, 1.0), End = std::max(C.End, 1.0);
  std::string Path;
  for (auto [At, Value] : C.Points)
    Path += formatv(C.IsSteps ? "H{0:f1}V{1:f1}" : "L{0:f1} {1:f1}",
                    Left + (Right - Left) * std::min(At / End, 1.0),
                    Bottom - (Bottom - Top) * Value / Most);
  return formatv(
      R"(<figure><figcaption><b>{0}</b></figcaption>
<svg viewBox="0 0 410 165" role="img" aria-label="{0}: {9:f0} after {6:f0} {8}">
<path class="axis" d="M{1} {3}V{4}H{2}"/><path class="line" d="M{1} {4}{7}H{2}"/>
<text x="58" y="17">{5:f0}</text><text x="58" y="144">0</text>
<text x="{2}" y="158">{6:f0} {8}</text></svg><small>{10}</small></figure>
)",
      C.Title, Left, Right, Top, Bottom, Most, End, Path, C.Unit, Last,
      C.Remark);
}

double casesJudgedBy(const Summary &Totals, double CpuSeconds) {
  double Cases = 0;
  for (const RunRecord &One : Totals.Runs) {
    Moment Before;
    for (const Moment &M : One.Timeline) {
      if (M.CpuSeconds > CpuSeconds) {
        Cases += (double(M.Cases) - double(Before.Cases)) *
                 (CpuSeconds - Before.CpuSeconds) /
                 (M.CpuSeconds - Before.CpuSeconds);
        break;
      }
      Before = M;
    }
    Cases += double(Before.Cases);
  }
  return Cases;
}

static Curve curveOfFindings(const RunFolder &Run, double Cases) {
  Curve Found{"Findings that were not known", "cases", Cases,
              "A flat stretch is cases that showed nothing new."};
  std::multiset<double> Firsts;
  for (const StoredFinding &F : Run.Findings)
    if (!F.Carried)
      Firsts.insert(casesJudgedBy(Run.Totals, F.FirstSeenCpuSeconds));
  for (double At : Firsts)
    Found.Points.emplace_back(At, Found.Points.size() + 1);
  uint64_t Unexamined = 0;
  for (const auto &[Key, Hits] : Run.Totals.total().Unexamined)
    Unexamined += Hits;
  if (Unexamined)
    Found.Remark = "There was no time to examine " + plural(Unexamined, "hit") +
                   ", so the true curve may be higher.";
  return Found;
}

std::string plotsOf(const RunFolder &Run) {
  // Shards run side by side, so each has its own time.
  std::map<double, uint64_t> Blocks;
  for (const RunRecord &One : Run.Totals.Runs)
    for (const Moment &M : One.Timeline)
      Blocks[M.CpuSeconds] = std::max(Blocks[M.CpuSeconds], M.Blocks);
  double Seconds = Blocks.empty() ? 0 : Blocks.rbegin()->first;
  double Cases = casesJudgedBy(Run.Totals, Seconds);
  if (Cases < 1)
    return "";

  Curve Judged{
      "Cases judged",
      Run.Totals.Runs.size() > 1 ? "CPU seconds of each shard" : "CPU seconds",
      Seconds, "A flat stretch is time spent on replaying or reducing.",
      /*IsSteps=*/false};
  Curve Covered{"Blocks of the backend reached", "cases", Cases};
  uint64_t MostBlocks = 0;
  for (auto [At, Count] : Blocks) {
    Judged.Points.emplace_back(At, casesJudgedBy(Run.Totals, At));
    MostBlocks = std::max(MostBlocks, Count);
    Covered.Points.emplace_back(Judged.Points.back().second, MostBlocks);
  }
  return draw(curveOfFindings(Run, Cases)) + draw(Judged) +
         (MostBlocks ? draw(Covered) : "");
}

} // namespace bpfhunt
