#include "fuzzers/hits/Exhibit.h"

#include "harness/judge/AskKernel.h"
#include "harness/machines/kernel/Guest.h"
#include "harness/readers/listing/Listing.h"

namespace bpfhunt {

static constexpr size_t MaxListingBytes = 256 << 10;

static std::string listingOf(const BpfObject &Object, FindingKind Kind) {
  std::string Text = Kind == FindingKind::Btf ? "" : listCode(Object);
  if (Kind == FindingKind::Btf || Kind == FindingKind::Core)
    Text += (Text.empty() ? "" : "\n") + listBtf(Object);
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
      F.Shown.Listing =
          Made.object() ? listingOf(*Made.object(), F.What.Kind) : "";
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
