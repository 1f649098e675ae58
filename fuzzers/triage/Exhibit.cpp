#include "fuzzers/triage/Exhibit.h"

#include "fuzzers/triage/Evidence.h"
#include "harness/kernel/AskKernel.h"
#include "harness/listing/Listing.h"
#include "harness/support/Stopwatch.h"
#include "harness/toolchain/CompileObject.h"

namespace bpfhunt {

static constexpr size_t MaxListingBytes = 256 << 10;
/// About what it takes to start a compiler of each release.
static constexpr double MatrixStartSeconds = 1;

static std::string listingOf(const BpfObject &Object, Kind Is) {
  std::string Text = Is == Kind::Btf ? "" : listCode(Object);
  if (Is == Kind::Btf || Is == Kind::Core)
    Text += (Text.empty() ? "" : "\n") + listBtf(Object);
  if (Text.size() > MaxListingBytes)
    Text = Text.substr(0, Text.rfind('\n', MaxListingBytes)) + "\n[...]\n";
  return Text;
}

/// Nothing for a case that the user has edited into something else.
static std::optional<Case> caseOf(const StoredFinding &F) {
  return llvm::expectedToOptional(parseCase(F.Reduced, F.Lang));
}

Error exhibitObjects(Store &Findings, const Toolchain &T,
                     const std::optional<Guest> &Machine) {
  Expected<std::unique_ptr<Compiler>> Compile = createFastCompiler(T);
  if (!Compile)
    return Compile.takeError();
  std::vector<StoredFinding> Asked;
  std::vector<Case> Cases;
  for (StoredFinding &F : Findings.ranked()) {
    std::optional<Case> C = caseOf(F);
    if (!C || isCompileFailure(F.What.Is) || F.State == Status::Fixed)
      continue;
    if (F.Shown.Listing.empty()) {
      Expected<std::unique_ptr<BpfObject>> Object =
          compileObject(**Compile, *C);
      if (!Object)
        return Object.takeError();
      F.Shown.Listing = *Object ? listingOf(**Object, F.What.Is) : "";
      if (Error E = Findings.replace(F))
        return E;
    }
    Cases.push_back(std::move(*C));
    Asked.push_back(std::move(F));
  }
  if (!Machine)
    return Error::success();

  auto Verdicts = askKernel(*Machine, **Compile, Cases);
  if (!Verdicts)
    return Verdicts.takeError();
  for (auto [F, Verdict] : llvm::zip(Asked, *Verdicts)) {
    F.Shown.Kernel = std::move(Verdict);
    if (Error E = Findings.replace(F))
      return E;
  }
  return Error::success();
}

static bool wasTriedOnAll(const StoredFinding &F, const ReleaseMatrix &Matrix) {
  return llvm::all_of(Matrix.judges(), [&](const std::unique_ptr<Judge> &J) {
    return llvm::any_of(F.Shown.Releases, [&](const ReleaseVerdict &V) {
      return V.On.Release == J->toolchain().Release;
    });
  });
}

Error exhibitReleases(Store &Findings, double Seconds) {
  if (Findings.findings().empty() || Seconds < MatrixStartSeconds)
    return Error::success();
  Stopwatch Time;
  Expected<ReleaseMatrix> Matrix = ReleaseMatrix::create();
  if (!Matrix)
    return Matrix.takeError();
  for (StoredFinding &F : Findings.ranked()) {
    // A hang takes its time on each release.
    double Cost = F.What.Is == Kind::Hang || F.What.Is == Kind::Memory
                      ? SearchSeconds * double(Matrix->judges().size())
                      : 0;
    std::optional<Case> C = caseOf(F);
    if (!C || wasTriedOnAll(F, *Matrix) || Time.seconds() + Cost > Seconds)
      continue;
    Expected<std::vector<ReleaseVerdict>> Row = Matrix->judge(
        *C, F.What, F.What.Is == Kind::Memory ? HangSeconds : SearchSeconds);
    if (!Row)
      return Row.takeError();
    F.Shown.Releases = std::move(*Row);
    if (Error E = Findings.replace(F))
      return E;
  }
  return Error::success();
}

} // namespace bpfhunt
