// What a real kernel makes of a case, beside what bpfhunt makes of it. It is a
// second opinion, and never a finding.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_KERNELVERDICT_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_KERNELVERDICT_H

#include "harness/support/Json.h"

#include <string>
#include <vector>

namespace bpfhunt {

struct KernelCall {
  /// The CALL line without its value.
  std::string Call;
  /// In hexadecimal; empty if the program did not run.
  std::string Returned;
  /// The verifier's reason for that.
  std::string Declined;
  /// Or why the kernel was not asked.
  std::string Skipped;
  /// What bpfhunt's interpreter returns; empty if it traps.
  std::string Interpreted;

  bool differs() const {
    return !Returned.empty() && !Interpreted.empty() && Returned != Interpreted;
  }
};

struct KernelProgram {
  std::string Name;
  /// The verifier's complaint; empty if it accepts the program.
  std::string Rejected;
  /// The instructions that it went through.
  uint64_t Processed = 0;
  /// What it returns for a packet, in hexadecimal; empty if it was not run.
  std::string Returned;
  /// Why not, if the kernel can run a program of its type.
  std::string Skipped;
  /// What the interpreter's run leaves differently; empty if they agree.
  std::string Differs;
};

struct KernelVerdict {
  /// As `uname -r` gives it.
  std::string Release;
  /// "accepted" or "rejected"; empty if the object has no BTF.
  std::string Btf;
  /// The last line of the kernel's log, after a rejection.
  std::string Message;
  /// "libbpf", or "stand-in" where libbpf would not open the object.
  std::string Loader;
  /// The kernel's rules that .BTF breaks, according to bpfhunt.
  std::vector<std::string> BrokenRules;
  std::vector<KernelCall> Calls;
  std::vector<KernelProgram> Programs;
  /// What libbpf said, if it would not load the programs.
  std::string Refusal;
  /// Why there are no more answers, if the guest stopped early.
  std::string Stopped;

  bool btfDiffers() const {
    return !Btf.empty() && (Btf == "accepted") != BrokenRules.empty();
  }
  /// A sentence for each answer.
  std::vector<std::string> describe() const;
};

llvm::json::Value toJSON(const KernelVerdict &V);
bool fromJSON(const llvm::json::Value &Value, KernelVerdict &V,
              llvm::json::Path Where);

} // namespace bpfhunt

#endif
