#include "fuzzers/corpus/CorpusSource.h"
#include "fuzzers/corpus/Corpus.h"

namespace bpfhunt {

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
      (*C)->Number = Unnumbered;
      return C;
    }
  }
  return Then ? Then->next(Count) : std::nullopt;
}

void CorpusSource::finished(const Candidate &C, const Yield &Result) {
  if (Then)
    Then->finished(C, Result);
}

void CorpusSource::checkpoint(RunRecord &Record) {
  if (Then)
    Then->checkpoint(Record);
}

} // namespace bpfhunt
