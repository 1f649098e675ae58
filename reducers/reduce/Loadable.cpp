#include "reducers/reduce/Loadable.h"

#include "harness/artifacts/Artifacts.h"

namespace bpfhunt {

static StringRef licenseOf(Artifacts &Made) {
  const Section *License =
      Made.object() ? Made.object()->findSection("license") : nullptr;
  return License ? License->Data : "";
}

Expected<bool> keepsLicense(Compiler &Compile, const Case &Whole,
                            const Case &Less) {
  Artifacts Before(Whole, Compile);
  bool IsKept = licenseOf(Before) == licenseOf(Before.variant(Less));
  if (Error E = Before.takeError())
    return E;
  return IsKept;
}

} // namespace bpfhunt
