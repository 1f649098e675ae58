// Adds mutants to the cases of another source, by the signals that the compiler
// gives, and shares the time between the strategies by their yield.

#ifndef BPFHUNT_FUZZERS_GUIDED_GUIDEDSOURCE_H
#define BPFHUNT_FUZZERS_GUIDED_GUIDEDSOURCE_H

#include "fuzzers/campaign/RecentYield.h"
#include "fuzzers/guided/Frontier.h"
#include "fuzzers/guided/MutateChoices.h"

#include <mutex>

namespace bpfhunt {

struct GuidedPlan {
  BlockTable Blocks;
  std::vector<const Family *> Families;
  Capabilities Supported;
  /// Where each case that shows a new signal is kept; empty for nowhere.
  std::string Corpus;
  /// Without this, the cases never end.
  std::optional<uint64_t> Limit;
};

class GuidedSource : public CaseSource {
public:
  GuidedSource(std::unique_ptr<CaseSource> Fresh, const RunRecord &Record,
               GuidedPlan Plan);

  Expected<std::optional<Candidate>> next(Tally &Count) override;
  void finished(const Candidate &C, const Yield &Result) override;
  void checkpoint(RunRecord &Record) override { Fresh->checkpoint(Record); }
  const BlockTable *observed() const override { return &Plan.Blocks; }
  uint64_t blocks() override;

private:
  Strategy mostBehind();
  Expected<std::optional<Candidate>> mutateChoices(Choices &Dice);
  Expected<std::optional<Candidate>> mutateIR(Choices &Dice);
  Expected<std::optional<Candidate>> mutateFlags(Choices &Dice);
  Error refillMutatedIR(const Parent &From, uint64_t Seed);

  const std::unique_ptr<CaseSource> Fresh;
  const GuidedPlan Plan;
  const ChoiceMutator Mutator;
  const bool MutatesIR;

  std::mutex Lock;
  uint64_t Seed;
  /// With those of the run that this one resumes.
  uint64_t Cases;
  uint64_t Judged = 0;
  Frontier Parents;
  RecentYield<Strategy> Yields;
  std::vector<std::string> MutatedIR;
  /// The first failure to keep an entry.
  std::string Failure;
};

} // namespace bpfhunt

#endif
