#include "fuzzers/hits/Exhibit.h"

#include "harness/judge/AskKernel.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/listing/Listing.h"
#include "triage/blame/Marks.h"

namespace bpfhunt {

static constexpr size_t MaxListingBytes = 256 << 10;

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

Error exhibitObjects(Store &Findings, const Toolchain &T) {
  Expected<std::unique_ptr<Compiler>> Compile = createFastCompiler(T);
  if (!Compile)
    return Compile.takeError();

  for (StoredFinding &F : Findings.ranked()) {
    std::optional<Case> C = F.reducedCase();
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

} // namespace bpfhunt
