#include "reducers/engine/Search.h"

#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/xxhash.h"

namespace bpfhunt {

/// With fewer units than this, a bulk pass gains nothing by halving.
static constexpr size_t FewUnits = 8;
/// The share of the bytes that a round must remove to earn another.
static constexpr double QuickGain = 0.25, ThoroughGain = 0.01;
/// A thorough search of a smaller case goes on while anything changes.
static constexpr size_t SmallCaseBytes = 4000;

namespace {

/// Moves from the last unit to the first. The run doubles while it succeeds and
/// halves when it fails, so a case that is already small costs one test for
/// each unit, and a large one a logarithm for each unit that it needs.
struct Cursor {
  /// How many units, at the end, have to stay.
  size_t Kept = 0;
  size_t Length = 1;
  bool Growing = true;
  unsigned Misses = 0;

  void succeed() {
    if (Growing)
      Length *= 2;
    Growing = true;
    Misses = 0;
  }
  void fail(unsigned Patience) {
    constexpr unsigned MaxShift = 30;
    Growing = false;
    if (Length > 1)
      Length /= 2;
    else
      Kept += size_t(1) << std::min(Misses++ / Patience, MaxShift);
  }
  void skip() {
    Kept += Length;
    if (Growing)
      Length *= 2;
    Growing = true;
  }
};

} // namespace

static uint64_t keyOf(const Case &C) {
  Case Directives = C.withSource("");
  return llvm::xxh3_64bits(C.Source) ^
         llvm::xxh3_64bits(Directives.text() + C.FileName);
}

Search::Search(Case Start, CandidateTest Holds, unsigned Jobs,
               SearchOptions Options)
    : Best(std::move(Start)), Holds(std::move(Holds)), Jobs(Jobs),
      Options(std::move(Options)), Tested{keyOf(Best)} {
  if (Jobs > 1)
    Pool = std::make_unique<llvm::DefaultThreadPool>(
        llvm::hardware_concurrency(Jobs - 1));
}

Search::~Search() = default;

Expected<std::optional<size_t>> Search::keepFirst(std::vector<Case> Batch,
                                                  StringRef Name) {
  std::vector<uint64_t> Keys;
  for (const Case &Candidate : Batch)
    Keys.push_back(keyOf(Candidate));
  std::vector<std::optional<Expected<bool>>> Answers(Batch.size());
  auto Ask = [&](unsigned Job) { Answers[Job] = Holds(Batch[Job], Job); };
  for (unsigned Job = 1; Job < Batch.size(); ++Job)
    Pool->async(Ask, Job);
  Ask(0);
  if (Pool)
    Pool->wait();
  Tests += Batch.size();

  std::optional<size_t> First;
  Error Failure = Error::success();
  for (size_t I = 0; I < Batch.size(); ++I) {
    Expected<bool> &Answer = *Answers[I];
    if (!Answer) {
      consumeError(std::move(Failure));
      Failure = Answer.takeError();
    } else if (!First) {
      // What follows a success is forgotten, as one job would not have seen it.
      Tested.insert(Keys[I]);
      if (*Answer)
        First = I;
    }
  }
  if (First) {
    Best = std::move(Batch[*First]);
    ++Successes;
  }
  if (Options.OnProgress)
    Options.OnProgress({Best, Name, Tests, First.has_value()});
  if (Failure)
    return Failure;
  return First;
}

Expected<bool> Search::attempt(Case Candidate, StringRef Name) {
  if (keyOf(Candidate) == keyOf(Best))
    return true;
  std::optional<size_t> Kept;
  if (Error E = keepFirst({std::move(Candidate)}, Name).moveInto(Kept))
    return E;
  return Kept.has_value();
}

Error Search::run(const Pass &P) {
  if (P.Does > Allowed || (P.Goes == Pace::Slow && !Options.Thorough) ||
      stopped())
    return Error::success();
  Proposal Offer = P.Propose(Best);
  Cursor At;
  if (P.Goes == Pace::Bulk && Offer.Units >= FewUnits)
    At.Length = Offer.Units;

  while (At.Kept < Offer.Units && !stopped()) {
    // Each job tests what would come next if those before it failed.
    std::vector<Case> Batch;
    std::vector<Cursor> Places;
    while (Batch.size() < Jobs && At.Kept < Offer.Units) {
      size_t End = Offer.Units - At.Kept;
      At.Length = std::min(At.Length, End);
      std::optional<Case> Candidate = Offer.Build(End - At.Length, End);
      if (!Candidate) {
        At.skip();
        continue;
      }
      if (!Tested.count(keyOf(*Candidate))) {
        Batch.push_back(std::move(*Candidate));
        Places.push_back(At);
      }
      At.fail(Patience);
    }
    if (Batch.empty())
      break;
    std::optional<size_t> Kept;
    if (Error E = keepFirst(std::move(Batch), P.Name).moveInto(Kept))
      return E;
    if (Kept) {
      At = Places[*Kept];
      At.succeed();
      Offer = P.Propose(Best);
    }
  }
  return Error::success();
}

Error Search::repeat(ArrayRef<Pass> Passes) {
  for (;;) {
    size_t Before = Best.Source.size();
    uint64_t SuccessesBefore = Successes;
    for (const Pass &P : Passes)
      if (Error E = run(P))
        return E;
    double Gain = 1 - double(Best.Source.size()) / double(Before + 1);
    bool Pays = Options.Thorough
                    ? Gain >= ThoroughGain || Before < SmallCaseBytes
                    : Gain >= QuickGain;
    if (Successes == SuccessesBefore || !Pays)
      return Error::success();
  }
}

} // namespace bpfhunt
