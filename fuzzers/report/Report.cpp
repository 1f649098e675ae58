#include "fuzzers/report/Report.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

std::string countByStatus(const RunFolder &Run) {
  std::map<Status, uint64_t> Counts{{Status::New, 0}};
  for (const StoredFinding &F : Run.Findings)
    ++Counts[F.State];
  std::vector<std::string> Parts;
  for (const auto &[State, Count] : Counts)
    Parts.push_back(formatv("{0} {1}", Count, nameOf(State)));
  return llvm::join(Parts, ", ");
}

std::set<StringRef> passingCasesOf(const RunFolder &Run) {
  std::set<StringRef> Passing;
  for (const RunRecord &One : Run.Totals.Runs)
    Passing.insert(One.PassingCases.begin(), One.PassingCases.end());
  return Passing;
}

std::string dateOf(const RunFolder &Run) {
  std::set<StringRef> Starts;
  for (const RunRecord &One : Run.Totals.Runs)
    if (!One.Started.empty())
      Starts.insert(One.Started);
  if (Starts.empty())
    return "";
  auto [Day, Time] = Starts.begin()->split('T');
  return (Day + " " + Time.rsplit(':').first + " UTC").str();
}

std::string seedsOf(const RunFolder &Run) {
  std::set<std::string> Seeds;
  for (const RunRecord &One : Run.Totals.Runs)
    if (!One.Generators.empty())
      Seeds.insert(std::to_string(One.Seed));
  return llvm::join(Seeds, ", ");
}

std::vector<std::string> gapsOf(const RunFolder &Run) {
  const Summary &S = Run.Totals;
  std::vector<std::string> Lines;
  if (std::vector<std::string> Missing = S.missingShards(); !Missing.empty())
    Lines.push_back("Missing shards: " + llvm::join(Missing, ", ") + ".");
  for (const RunRecord &One : S.Runs)
    if (!One.Finished)
      Lines.push_back(One.Shards == 1 ? "The run did not finish."
                                      : formatv("Shard {0}/{1} did not finish.",
                                                One.Shard, One.Shards)
                                            .str());
  if (!Run.Unreadable.empty())
    Lines.push_back(plural(Run.Unreadable.size(), "finding") +
                    " could not be read.");
  for (const std::string &Warning : warningsOn(S.total()))
    Lines.push_back("Warning: " + Warning + ".");
  return Lines;
}

std::vector<std::string> describeRun(const RunFolder &Run) {
  const Summary &S = Run.Totals;
  if (S.Runs.empty())
    return {};
  Tally Total = S.total();
  std::vector<std::string> Lines{
      formatv("{0}: {1} in {2:f0} CPU seconds.", S.Runs[0].describeBuilds(),
              plural(Total.Cases, "case"), Total.CpuSeconds)};
  if (std::string Date = dateOf(Run); !Date.empty())
    Lines.push_back("Started " + Date + ".");
  if (std::string Seeds = seedsOf(Run); !Seeds.empty())
    Lines.push_back("Seed " + Seeds + ".");
  llvm::append_range(Lines, gapsOf(Run));
  return Lines;
}

std::string escapeMarkup(StringRef Text) {
  // XML has no way to write most control characters.
  std::string Printable = jsonText(Text), Out;
  llvm::erase_if(Printable, [](unsigned char C) {
    return C < ' ' && C != '\n' && C != '\t';
  });
  // Nor does it take U+FFFE and U+FFFF, which become U+FFFD.
  for (size_t At = 0;
       (At = Printable.find("\xef\xbf", At)) != std::string::npos; At += 2)
    if (llvm::is_contained({'\xbe', '\xbf'}, Printable[At + 2]))
      Printable[At + 2] = '\xbd';
  llvm::raw_string_ostream Stream(Out);
  llvm::printHTMLEscaped(Printable, Stream);
  return Out;
}

std::vector<std::string> warningsOn(const Tally &Count) {
  // A few skips among few cases are chance, unless they are a quarter of them.
  constexpr uint64_t MaxPercent = 3, FewSkips = 20, MaxPercentOfFew = 25;
  // An older summary has only the reasons of all skips.
  const Counts &Reasons = Count.OracleGapReasons.empty()
                              ? Count.OracleSkips
                              : Count.OracleGapReasons;
  std::vector<std::string> Warnings;
  for (const auto &[Oracle, Skips] : Count.OracleGaps) {
    auto Applied = Count.OracleCases.find(Oracle);
    uint64_t Cases = Applied == Count.OracleCases.end() ? 0 : Applied->second;
    std::pair<uint64_t, StringRef> Commonest;
    for (const auto &[Key, Number] : Reasons)
      if (StringRef Reason = Key; Reason.consume_front(Oracle + ": "))
        Commonest = std::max(Commonest, {Number, Reason});
    if (Skips * 100 > Cases * (Skips < FewSkips ? MaxPercentOfFew : MaxPercent))
      Warnings.push_back(
          formatv("the oracle '{0}' was skipped on {1} of the {2} that it "
                  "applies to, most often because {3}",
                  Oracle, Skips, plural(Cases, "case"), Commonest.second));
  }
  for (const auto &[Finding, Hits] : Count.Unstored)
    Warnings.push_back(
        "this finding is not stored, since no case of its own shows it: " +
        oneLine(Finding));
  uint64_t Unexamined = 0;
  for (const auto &[Key, Hits] : Count.Unexamined)
    Unexamined += Hits;
  if (Unexamined)
    Warnings.push_back(formatv("there was no time to examine {0}; summary.json "
                               "counts them under 'unexamined'",
                               plural(Unexamined, "hit")));
  return Warnings;
}

} // namespace bpfhunt
