#include "fuzzers/guided/TargetReport.h"
#include "fuzzers/store/FindingJson.h"

namespace bpfhunt {

namespace json = llvm::json;

std::string TargetReport::encode() const {
  std::vector<Finding> Findings;
  llvm::copy_if(Result.Findings, std::back_inserter(Findings),
                [&](const Finding &F) { return !Result.explanationOf(F); });
  // For each oracle that applies, why it was skipped, if it was.
  json::Object Skips;
  std::vector<std::string> AccountedFor;
  for (const OracleReport &R : Result.Oracles) {
    if (R.applies())
      Skips[R.Name] = R.Skipped ? jsonText(R.Skipped->Reason) : "";
    if (R.hasGap() && R.Skipped->IsAccountedFor)
      AccountedFor.push_back(R.Name);
  }
  // The entry follows as it is: it need not be UTF-8.
  return formatv(
      "{0}\n{1}",
      json::Value(json::Object{{"family", Family},
                               {"features", Features},
                               {"findings", Findings},
                               {"skips", std::move(Skips)},
                               {"accounted", AccountedFor},
                               {"outcome", static_cast<int>(Result.outcome())},
                               {"seconds", CpuSeconds},
                               {"compiles", Compiles},
                               {"blocks", NewBlocks}}),
      Entry);
}

std::optional<TargetReport> TargetReport::decode(StringRef Message) {
  auto [Head, Entry] = Message.split('\n');
  std::optional<json::Value> Value =
      llvm::expectedToOptional(json::parse(Head));
  if (!Value)
    return std::nullopt;
  TargetReport B{Entry.str()};
  std::map<std::string, std::string> Skips;
  std::vector<std::string> AccountedFor;
  int Kind = 0;
  json::Path::Root Root;
  json::ObjectMapper Keys(*Value, Root);
  if (!Keys || !Keys.map("family", B.Family) ||
      !Keys.map("features", B.Features) ||
      !Keys.map("findings", B.Result.Findings) || !Keys.map("skips", Skips) ||
      !Keys.map("accounted", AccountedFor) || !Keys.map("outcome", Kind) ||
      !Keys.map("seconds", B.CpuSeconds) || !Keys.map("compiles", B.Compiles) ||
      !Keys.map("blocks", B.NewBlocks))
    return std::nullopt;
  for (const auto &[Oracle, Reason] : Skips)
    B.Result.record(Oracle, {},
                    Reason.empty() ? OracleResult()
                                   : Skip{.Reason = Reason,
                                          .IsAccountedFor = llvm::is_contained(
                                              AccountedFor, Oracle)});
  if (Outcome(Kind) > Outcome::Finding)
    B.Result.Refusal = Outcome(Kind);
  return B;
}

} // namespace bpfhunt
