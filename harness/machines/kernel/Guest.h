// A kernel in QEMU. It is emulated, has no disk and no network, and is the only
// kernel that is ever given a case.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_GUEST_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_GUEST_H

#include "harness/machines/kernel/init/Protocol.h"
#include "harness/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace bpfhunt {

/// Where scripts/fetch-kernel puts its image.
std::string defaultKernelImage();

/// Makes \p Image the kernel of this command, before any thread is started.
/// Fails if it is no kernel, or if QEMU or the guest's init is missing.
Error selectKernel(StringRef Image);

/// Its absolute path; empty if none was selected.
const std::string &selectedKernel();

struct GuestAnswer {
  /// As Protocol.h has them, without the last.
  std::vector<std::string> Lines;
  /// Why the job did not get to its end, if so. It holds nothing of the case.
  std::string Stopped;
  /// What the kernel said as it died.
  std::string LastWords;
};

class Guest {
public:
  /// The guest of the selected kernel that belongs to the calling thread, and
  /// ends with it. All the judges of one job share it.
  static Guest &ofThisThread();
  ~Guest();

  /// Boots for the first job, and again after one that stops the kernel. A job
  /// is ended when it has taken \p CpuSeconds of the emulator's time. An error
  /// is a kernel that does not boot, or an interrupt.
  Expected<GuestAnswer> run(GuestJobKind Kind, ArrayRef<StringRef> Parts,
                            double CpuSeconds);

  // These are known after a job.
  /// As `uname -r` gives it.
  const std::string &release() const { return Release; }
  /// N of the newest -mcpu=vN that the kernel takes.
  unsigned newestCpu() const { return NewestCpu; }

private:
  class Emulator;
  Guest();
  Error boot();

  std::unique_ptr<Emulator> Running;
  /// Why the kernel does not boot, once that is known.
  std::string BootFailure;
  std::string Release;
  unsigned NewestCpu = 0;
};

} // namespace bpfhunt

#endif
