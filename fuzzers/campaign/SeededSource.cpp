#include "fuzzers/campaign/SeededSource.h"

namespace bpfhunt {

SeededSource::SeededSource(const RunRecord &Record,
                           std::vector<const Family *> Families,
                           const Capabilities &Supported,
                           std::optional<uint64_t> Limit)
    : Families(std::move(Families)), Supported(Supported), Limit(Limit),
      Seed(Record.Seed), Stride(Record.Shards),
      Next(std::max(Record.NextCase, Record.Shard)), Owed(Record.Unfinished),
      Steer(Record.Seed) {}

std::optional<uint64_t> SeededSource::takeNumber() {
  std::lock_guard Guard(Lock);
  uint64_t Number = Next;
  if (!Owed.empty()) {
    Number = Owed.back();
    Owed.pop_back();
  } else if (Limit && Next >= *Limit) {
    return std::nullopt;
  } else {
    Next += Stride;
  }
  Out.insert(Number);
  return Number;
}

Expected<std::optional<Candidate>> SeededSource::next(Tally &Count) {
  while (std::optional<uint64_t> Number = takeNumber()) {
    Drawn Draw = drawCase(Families, Seed, *Number);
    Expected<Generated> Made = Draw.From->Generate(Draw.Source, Supported);
    if (!Made)
      return Made.takeError();
    Candidate C{std::move(*Made), Draw.From, Draw.Source.values(), *Number};
    std::lock_guard Guard(Lock);
    if (Limit || !Steer.skips(C))
      return C;
    Out.erase(*Number);
    ++Count.Skipped;
  }
  return std::nullopt;
}

void SeededSource::finished(const Candidate &C, const Yield &Result) {
  std::lock_guard Guard(Lock);
  Out.erase(C.Number);
  if (C.Number != Unnumbered)
    Steer.learn(C, Result);
}

void SeededSource::checkpoint(RunRecord &Record) {
  std::lock_guard Guard(Lock);
  Record.NextCase = Next;
  Record.Unfinished = Owed;
  llvm::append_range(Record.Unfinished, Out);
}

} // namespace bpfhunt
