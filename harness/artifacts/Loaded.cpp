#include "harness/artifacts/Artifacts.h"
#include "harness/machines/kernel/LoadReport.h"

namespace bpfhunt {

const LoadReport &Artifacts::loaded(double CpuSeconds) {
  if (!Loaded)
    Loaded = std::make_shared<LoadReport>(
        orElse(loadInGuest(*object(), CpuSeconds),
               {.Stopped = "the guest cannot be run"}));
  return *Loaded;
}

} // namespace bpfhunt
