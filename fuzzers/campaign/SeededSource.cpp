#include "fuzzers/campaign/SeededSource.h"

#include "harness/support/Stopwatch.h"

namespace bpfhunt {

static constexpr unsigned MaxRivals = 12;

SeededSource::SeededSource(const RunRecord &Record,
                           std::vector<const Family *> Families,
                           const Capabilities &Supported,
                           std::optional<uint64_t> Limit, bool SeeksRare)
    : Families(std::move(Families)), Supported(Supported), Limit(Limit),
      SeeksRare(SeeksRare && !Limit), Seed(Record.Seed), Stride(Record.Shards),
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

Error SeededSource::tryRivals(Candidate &C) {
  Choices Seeds = Choices::fromSeed(Choices::fromSeed(~Seed).bits() ^ C.Number);
  std::unique_lock Guard(Lock);
  double Seconds = 0;
  for (unsigned I = 0; Rare.affordsRival(C.From, Seconds) && I < MaxRivals;
       ++I) {
    Guard.unlock();
    Stopwatch Spent;
    Choices Source = Choices::fromSeed(Seeds.bits());
    Expected<Generated> Rival = C.From->Generate(Source, Supported);
    if (!Rival)
      return Rival.takeError();
    Seconds = Spent.seconds();
    Guard.lock();
    if (Rare.appealOf(*Rival) > Rare.appealOf(C.Made)) {
      C.Made = std::move(*Rival);
      C.Choices = Source.values();
    }
  }
  return Error::success();
}

Expected<std::optional<Candidate>> SeededSource::next(Tally &Count) {
  while (std::optional<uint64_t> Number = takeNumber()) {
    Drawn Draw = drawCase(Families, Seed, *Number);
    Expected<Generated> Made = Draw.From->Generate(Draw.Source, Supported);
    if (!Made)
      return Made.takeError();
    Candidate C{std::move(*Made), Draw.From, Draw.Source.values(), *Number};
    // A case that is large on purpose would never win against a small one.
    if (SeeksRare && !isLarge(C) && !C.Made.Depth)
      if (Error E = tryRivals(C))
        return E;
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
  if (C.Number == Unnumbered)
    return;
  Steer.learn(C, Result);
  Rare.learn(C, Result);
}

void SeededSource::checkpoint(RunRecord &Record) {
  std::lock_guard Guard(Lock);
  Record.NextCase = Next;
  Record.Unfinished = Owed;
  llvm::append_range(Record.Unfinished, Out);
}

} // namespace bpfhunt
