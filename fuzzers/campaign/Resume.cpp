#include "fuzzers/campaign/Resume.h"

#include "harness/verdict/Verdict.h"

#include <random>

namespace bpfhunt {

static RunRecord freshRecord(const RunRequest &Request) {
  std::random_device Entropy;
  RunRecord Record{formatv("{0:x-8}{1:x-8}", Entropy(), Entropy()),
                   Request.Tools, Request.Seed.value_or(Entropy())};
  Record.Baseline = Request.Baseline;
  Record.Started = currentTime();
  Record.Shard = Request.Shard;
  Record.Shards = Request.Shards;
  // What never occurs is listed with a count of 0.
  for (Outcome Kind :
       {Outcome::Ok, Outcome::Finding, Outcome::Unsupported, Outcome::Invalid})
    Record.Count.Verdicts[nameOf(Kind).str()];
  for (const Family *F : Request.Families) {
    Record.Generators.push_back(F->Name.str());
    Record.Count.Families[F->Name.str()];
    for (StringRef Feature : F->Features(Request.Supported))
      Record.Count.Features[(F->Name + "/" + Feature).str()];
  }
  return Record;
}

Expected<RunRecord> recordFor(const RunRequest &Request, Store &Findings) {
  RunRecord Fresh = freshRecord(Request);
  for (RunRecord Old : llvm::reverse(Findings.summary().Runs)) {
    if (!Old.hasSameBuilds(Fresh))
      return makeError(
          "'" + Findings.folder() + "' holds the findings of " +
          Old.describeBuilds() +
          "; write to another folder, and give this one as --known");
    if (Old.Seed != Request.Seed.value_or(Old.Seed) ||
        std::tie(Old.Shard, Old.Shards, Old.Generators) !=
            std::tie(Fresh.Shard, Fresh.Shards, Fresh.Generators))
      continue;
    // A timed run that ended gets its full time again, on later cases.
    if (Old.Finished)
      Old.Seconds = 0;
    Old.Tools = Request.Tools;
    Old.Baseline = Request.Baseline;
    return Old;
  }
  return Fresh;
}

} // namespace bpfhunt
