#include "fuzzers/guided/GuidedSource.h"
#include "fuzzers/corpus/Corpus.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

/// Mutated IR has no CALL lines, so it cannot show wrong code.
static constexpr double IRShare = 0.2;

Expected<std::unique_ptr<GuidedSource>>
GuidedSource::create(const RunRecord &Record, const Capabilities &Supported,
                     StringRef Corpus, std::optional<uint64_t> Limit,
                     ArrayRef<std::string> Oracles) {
  auto Source = std::make_unique<GuidedSource>();
  Source->Supported = Supported;
  Source->Seeds =
      Choices::fromSeed(Record.Seed + Record.Shard + Record.Count.Cases);
  if (Limit)
    Source->Remaining = *Limit - std::min(*Limit, Record.Count.Cases);
  for (const Family *F : allFamilies()) {
    std::vector<StringRef> Names = F->Features(Supported);
    Source->Families[F->Name.str()] = {F, {Names.begin(), Names.end()}};
  }
  if (Error E = ScratchFolder::create().moveInto(Source->Scratch))
    return E;

  const Toolchain &T = Record.Tools;
  // The mutator prints IR in the dialect of the LLVM that it is linked with.
  bool MutatesIR = T.Release >= LLVM_VERSION_MAJOR &&
                   llvm::is_contained(Record.Generators, "ir");
  SmallVector<std::pair<StringRef, double>> Targets{{"choices", 1 - IRShare}};
  if (MutatesIR)
    Targets.emplace_back("ir", IRShare);
  for (auto [Name, Share] : Targets) {
    std::string Folder = absolutePath(joinPath(Corpus, Name));
    if (Error E = makeFolder(Folder))
      return E;
    Source->Plans.emplace_back(
        ProcessSpec{
            {joinPath(llvm::sys::path::parent_path(programPath()),
                      Twine("bpfhunt-fuzz-") + Name),
             Folder, "-verbosity=0", "-timeout=0", "-rss_limit_mb=900",
             "-report_slow_units=1000000", "-reload=300",
             "-max_len=" + std::to_string(MaxEntryBytes)},
            Source->Scratch->path(),
            {"BPFHUNT_TOOLCHAIN=" + (T.Worker.empty() ? T.Clang : "builtin"),
             "BPFHUNT_GENERATORS=" + llvm::join(Record.Generators, ","),
             "BPFHUNT_ORACLES=" + llvm::join(Oracles, ","),
             "BPFHUNT_KNOWN=", "TMPDIR=" + Source->Scratch->path()}},
        Share);
  }
  return Source;
}

/// The target of this job that is furthest behind its share. Lock is held.
GuidedSource::Lane &GuidedSource::nextLane() {
  std::deque<Lane> &Own = Lanes[std::this_thread::get_id()];
  for (size_t I = Own.size(); I < Plans.size(); ++I) {
    auto [Spec, Share] = Plans[I];
    Spec.Arguments.push_back("-seed=" +
                             std::to_string(Seeds.between(1, INT32_MAX)));
    Own.emplace_back(std::move(Spec), Share);
  }
  return *llvm::min_element(Own, [](const Lane &A, const Lane &B) {
    return A.CpuSeconds / A.Share < B.CpuSeconds / B.Share;
  });
}

Expected<Candidate> GuidedSource::candidateOf(TargetReport B) const {
  std::optional<Candidate> C;
  if (!B.Entry.empty()) {
    if (Error E = decodeEntry(B.Entry, Supported).moveInto(C))
      return E;
  } else if (auto Found = Families.find(B.Family); Found != Families.end()) {
    C.emplace().From = Found->second.From;
    for (StringRef Name : Found->second.Features)
      if (llvm::is_contained(B.Features, Name))
        C->Made.Features.push_back(Name);
  }
  if (!C)
    C.emplace();
  C->Origin = "mutated-ir";
  C->Judged = std::move(B.Result);
  return std::move(*C);
}

Expected<std::optional<Candidate>> GuidedSource::next(Tally &Count) {
  std::unique_lock Guard(Lock);
  if (Remaining == 0U)
    return std::nullopt;
  if (Remaining)
    --*Remaining;
  Lane &Next = nextLane();
  Guard.unlock();
  Expected<TargetReport> B = Next.Target.next();
  if (!B)
    return B.takeError();
  Next.CpuSeconds += B->CpuSeconds;
  Count.Compiles += B->Compiles;
  Guard.lock();
  Blocks.insert(B->NewBlocks.begin(), B->NewBlocks.end());
  Guard.unlock();
  return candidateOf(std::move(*B));
}

void GuidedSource::leave() {
  std::lock_guard Guard(Lock);
  Lanes.erase(std::this_thread::get_id());
}

uint64_t GuidedSource::blocks() {
  std::lock_guard Guard(Lock);
  return Blocks.size();
}

} // namespace bpfhunt
