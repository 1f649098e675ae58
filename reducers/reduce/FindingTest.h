// The test of a reduction: whether a candidate still shows the finding, and for
// wrong code whether the host agrees.

#ifndef BPFHUNT_REDUCERS_REDUCE_FINDINGTEST_H
#define BPFHUNT_REDUCERS_REDUCE_FINDINGTEST_H

#include "reducers/reduce/Reduce.h"
#include <mutex>

namespace bpfhunt {

class FindingTest {
public:
  FindingTest(const Finding &Wanted, ArrayRef<Judge *> Judges,
              double CpuSeconds, const ReduceOptions &Options)
      : Wanted(Wanted), Judges(Judges), CpuSeconds(CpuSeconds),
        Options(Options), Seen{Wanted.signature()} {}

  /// From now on the host must find each candidate well defined, and gives its
  /// calls their values.
  void askHost() { AsksHost = true; }

  /// A CandidateTest.
  Expected<bool> holds(Case &Candidate, unsigned Job);

private:
  void noteOthers(const Case &Candidate, const Verdict &V);

  const Finding &Wanted;
  ArrayRef<Judge *> Judges;
  double CpuSeconds;
  const ReduceOptions &Options;
  bool AsksHost = false;

  std::mutex Lock;
  std::set<std::string> Seen;
};

} // namespace bpfhunt

#endif
