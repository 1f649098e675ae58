#include "fuzzers/corpus/CorpusSource.h"
#include "fuzzers/corpus/Corpus.h"

namespace bpfhunt {

/// The number of every replayed case, which no seed reaches.
static constexpr uint64_t Replayed = UINT64_MAX;

CorpusSource::CorpusSource(ArrayRef<std::string> All, const RunRecord &Record,
                           const Capabilities &Supported,
                           std::unique_ptr<CaseSource> Then)
    : Supported(Supported), Then(std::move(Then)) {
  for (size_t I = Record.Shard; I < All.size(); I += Record.Shards)
    Files.push_back(All[I]);
}

Expected<std::optional<Candidate>> CorpusSource::next(Tally &Count) {
  for (size_t Index; (Index = Next++) < Files.size(); ++Count.Skipped) {
    Expected<std::optional<Candidate>> C = loadEntry(Files[Index], Supported);
    // One bad file does not cost the night.
    if (!C) {
      llvm::errs() << "bpfhunt: warning: " + toString(C.takeError()) + "\n";
    } else if (*C) {
      (*C)->Number = Replayed;
      return C;
    }
  }
  return Then ? Then->next(Count) : std::nullopt;
}

void CorpusSource::finished(const Candidate &C, double Seconds, bool Stale) {
  if (C.Number != Replayed)
    Then->finished(C, Seconds, Stale);
}

void CorpusSource::checkpoint(RunRecord &Record) {
  if (Then)
    Then->checkpoint(Record);
}

} // namespace bpfhunt
