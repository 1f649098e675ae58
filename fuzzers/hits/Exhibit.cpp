#include "fuzzers/hits/Exhibit.h"

#include "fuzzers/hits/Confirm.h"
#include "harness/judge/AskKernel.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/input/FileContent.h"
#include "harness/readers/listing/Listing.h"
#include "harness/support/Stopwatch.h"
#include "triage/blame/Marks.h"

namespace bpfhunt {

static constexpr size_t MaxListingBytes = 256 << 10;
/// About what it takes to start a compiler of each release.
static constexpr double MatrixStartSeconds = 1;

static Expected<std::string> listingOf(Artifacts &Made, const Finding &F) {
  std::string Text;
  if (!Made.object())
    return Text;
  if (F.Kind != FindingKind::Btf)
    if (Error E = listMarkedCode(Made, F).moveInto(Text))
      return E;
  if (F.Kind == FindingKind::Btf || F.Kind == FindingKind::Core)
    Text += (Text.empty() ? "" : "\n") + listBtf(*Made.object());
  if (Text.size() > MaxListingBytes)
    Text = Text.substr(0, Text.rfind('\n', MaxListingBytes)) + "\n[...]\n";
  return Text;
}

/// Nothing for a case that the user has edited into something else.
static std::optional<Case> caseOf(const StoredFinding &F) {
  return llvm::expectedToOptional(parseCase(decodeText(F.Reduced), F.Lang));
}

Error exhibitObjects(Store &Findings, const Toolchain &T) {
  Expected<std::unique_ptr<Compiler>> Compile = createFastCompiler(T);
  if (!Compile)
    return Compile.takeError();

  for (StoredFinding &F : Findings.ranked()) {
    std::optional<Case> C = caseOf(F);
    if (!C || isCompileFailure(F.What.Kind) || F.State == Status::Fixed)
      continue;
    if (F.Shown.Listing.empty()) {
      Artifacts Made(*C, **Compile);
      if (Error E = listingOf(Made, F.What).moveInto(F.Shown.Listing))
        return E;
      if (Error E = Made.takeError())
        return E;
      if (Error E = Findings.replace(F))
        return E;
    }
    if (selectedKernel().empty())
      continue;
    if (Error E = askKernel(**Compile, *C).moveInto(F.Shown.Kernel))
      return E;
    if (Error E = Findings.replace(F))
      return E;
  }
  return Error::success();
}

static bool wasTriedOnAll(const StoredFinding &F, const ReleaseMatrix &Matrix) {
  return llvm::all_of(Matrix.judges(), [&](const std::unique_ptr<Judge> &J) {
    return llvm::any_of(F.Shown.Releases, [&](const ReleaseVerdict &V) {
      return V.On.Release == J->toolchain().Release &&
             V.On.Build == J->toolchain().Build;
    });
  });
}

Error exhibitReleases(Store &Findings, ArrayRef<Toolchain> Own,
                      double Seconds) {
  if (Findings.findings().empty() || Seconds < MatrixStartSeconds)
    return Error::success();
  Stopwatch Time;
  Expected<ReleaseMatrix> Matrix = ReleaseMatrix::create(Own);
  if (!Matrix)
    return Matrix.takeError();
  for (StoredFinding &F : Findings.ranked()) {
    // A hang takes its time on each release.
    double Cost =
        F.What.Kind == FindingKind::Hang || F.What.Kind == FindingKind::Memory
            ? SearchSeconds * double(Matrix->judges().size())
            : 0;
    std::optional<Case> C = caseOf(F);
    if (!C || wasTriedOnAll(F, *Matrix) || Time.seconds() + Cost > Seconds)
      continue;
    Expected<std::vector<ReleaseVerdict>> Row = Matrix->judge(
        *C, F.What,
        F.What.Kind == FindingKind::Memory ? HangSeconds : SearchSeconds);
    if (!Row)
      return Row.takeError();
    F.Shown.Releases = std::move(*Row);
    if (Error E = Findings.replace(F))
      return E;
  }
  return Error::success();
}

} // namespace bpfhunt
