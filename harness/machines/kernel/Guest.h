// A kernel in QEMU. It is emulated, has no disk and no network, and is the only
// kernel that is ever given a case.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_GUEST_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_GUEST_H

#include "harness/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

struct GuestJob {
  std::string Object;
  /// Each is loaded and run with one map, which holds Data.
  std::vector<std::string> Programs;
  std::string Data;
};

struct GuestAnswer {
  struct Run {
    std::optional<uint64_t> Result;
    /// Why there is none.
    std::string Complaint;
  };

  /// As `uname -r` gives it.
  std::string Release;
  /// "libbpf" or "stand-in": what finished the BTF.
  std::string Loader;
  /// Nothing if the object has no BTF, or if the job stopped before.
  std::optional<bool> AcceptsBtf;
  std::string BtfComplaint;
  std::vector<Run> Runs;
  /// Why the job did not get to its end, if so.
  std::string Stopped;
};

class Guest {
public:
  /// Fails if \p Image is no kernel, or if QEMU or the guest's init is missing.
  static Expected<Guest> create(StringRef Image);

  /// Gives an answer for each job. It boots once, and again only after a job
  /// that stops the kernel, or for more jobs than the guest's memory holds.
  Expected<std::vector<GuestAnswer>> run(ArrayRef<GuestJob> Jobs) const;

private:
  /// Answers the first of \p Jobs, and as many more as it can.
  Error boot(ArrayRef<GuestJob> Jobs, std::vector<GuestAnswer> &Answers) const;

  std::string Image;
  std::string Qemu;
  std::string Init;
};

/// Reads what init wrote. The last answer is stopped by \p Death if it has no
/// end.
std::vector<GuestAnswer> readGuestAnswers(StringRef Text, StringRef Death);

} // namespace bpfhunt

#endif
