// The cases of a corpus, and then those of another source, if there is one.

#ifndef BPFHUNT_FUZZERS_CORPUS_CORPUSSOURCE_H
#define BPFHUNT_FUZZERS_CORPUS_CORPUSSOURCE_H

#include "fuzzers/campaign/CaseSource.h"
#include <atomic>

namespace bpfhunt {

class CorpusSource : public CaseSource {
public:
  /// Takes the shard's share of \p Files.
  CorpusSource(ArrayRef<std::string> Files, const RunRecord &Record,
               const Capabilities &Supported, std::unique_ptr<CaseSource> Then);

  Expected<std::optional<Candidate>> next(Tally &Count) override;
  void finished(const Candidate &C, const Yield &Result) override;
  void checkpoint(RunRecord &Record) override;

private:
  std::vector<std::string> Files;
  std::atomic<size_t> Next = 0;
  Capabilities Supported;
  std::unique_ptr<CaseSource> Then;
};

} // namespace bpfhunt

#endif
