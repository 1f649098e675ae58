// The cases that the libFuzzer targets make. Each job has targets of its own.

#ifndef BPFHUNT_FUZZERS_GUIDED_GUIDEDSOURCE_H
#define BPFHUNT_FUZZERS_GUIDED_GUIDEDSOURCE_H

#include "fuzzers/campaign/CaseSource.h"
#include "fuzzers/guided/SupervisedTarget.h"
#include "harness/support/Files.h"
#include <deque>
#include <mutex>
#include <set>
#include <thread>

namespace bpfhunt {

class GuidedSource : public CaseSource {
public:
  /// \p Corpus is created if need be, and grows. Without a \p Limit on their
  /// number, the cases never end. Each gets the optional \p Oracles.
  static Expected<std::unique_ptr<GuidedSource>>
  create(const RunRecord &Record, const Capabilities &Supported,
         StringRef Corpus, std::optional<uint64_t> Limit,
         ArrayRef<std::string> Oracles);

  Expected<std::optional<Candidate>> next(Tally &Count) override;
  void leave() override;
  uint64_t blocks() override;

private:
  struct FamilyNames {
    const Family *From;
    std::set<StringRef> Features;
  };
  /// One job's process of one target.
  struct Lane {
    Lane(ProcessSpec Spec, double Share)
        : Target(std::move(Spec)), Share(Share) {}
    SupervisedTarget Target;
    double Share;
    double CpuSeconds = 0;
  };

  Lane &nextLane();
  Expected<Candidate> candidateOf(TargetReport B) const;

  Capabilities Supported;
  std::unique_ptr<ScratchFolder> Scratch;
  /// How to start each target, and its share of the time.
  std::vector<std::pair<ProcessSpec, double>> Plans;
  /// By name. A bulletin's strings do not last, so a candidate takes these.
  std::map<std::string, FamilyNames> Families;

  std::mutex Lock;
  Choices Seeds = Choices::fromSeed(0);
  std::optional<uint64_t> Remaining;
  std::map<std::thread::id, std::deque<Lane>> Lanes;
  std::set<uint64_t> Blocks;
};

} // namespace bpfhunt

#endif
