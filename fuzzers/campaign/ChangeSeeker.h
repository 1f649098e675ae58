// Aims a search at a patch with no instrumentation. A case whose output differs
// from the baseline's has run the patched code, and so will many of its
// mutants.

#ifndef BPFHUNT_FUZZERS_CAMPAIGN_CHANGESEEKER_H
#define BPFHUNT_FUZZERS_CAMPAIGN_CHANGESEEKER_H

#include "fuzzers/guided/MutateChoices.h"

#include <mutex>

namespace bpfhunt {

class ChangeSeeker : public CaseSource {
public:
  /// Mixes mutants into the cases of \p Fresh.
  ChangeSeeker(std::unique_ptr<CaseSource> Fresh, const RunRecord &Record,
               std::vector<const Family *> Families,
               const Capabilities &Supported);

  Expected<std::optional<Candidate>> next(Tally &Count) override;
  void finished(const Candidate &C, const Yield &Result) override;
  void checkpoint(RunRecord &Record) override { Fresh->checkpoint(Record); }

private:
  struct Parent {
    std::string Entry;
    double Seconds;
  };
  /// A fresh case that changed, and the mutants that descend from it and did.
  using Lineage = std::vector<Parent>;

  struct Pool {
    std::vector<Lineage> Lineages;
    uint64_t FreshCases = 0, FreshChanges = 0;
  };

  const std::unique_ptr<CaseSource> Fresh;
  const ChoiceMutator Mutator;
  const Capabilities Supported;

  std::mutex Lock;
  uint64_t Seed;
  /// By the name of the family.
  std::map<StringRef, Pool> Pools;
};

} // namespace bpfhunt

#endif
