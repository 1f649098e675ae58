// The compiler flags of a case. Zeros give the plainest that the family allows:
// `--target=bpfel -mcpu=v3 -O2`.

#ifndef BPFHUNT_GENERATORS_CHOICES_FLAGS_H
#define BPFHUNT_GENERATORS_CHOICES_FLAGS_H

#include "generators/choices/Choices.h"
#include "harness/case/Command.h"
#include "harness/toolchain/Capabilities.h"

namespace bpfhunt {

/// What a family asks of its flags.
struct FlagPolicy {
  /// The oldest -mcpu. A toolchain that lacks it uses its newest.
  unsigned LeastCpu = 1;
  /// Every case gets full debug info.
  bool NeedsDebugInfo = false;
  /// False if the flags go to llc or opt: leaves out those of clang alone.
  bool ForClang = true;
  /// Only flags with which programs are built for the guest kernel: its byte
  /// order, full optimization, and the usual sections.
  bool ForKernel = false;
};

struct Flags {
  bool BigEndian = false;
  /// 1 to 4.
  unsigned Cpu = 3;
  /// 32-bit subregisters on v1 or v2, which lack them by default.
  bool ForcesAlu32 = false;
  /// "-O0" to "-O3", "-Os" or "-Oz".
  StringRef Optimization = "-O2";
  /// "-g" or a variant of it; empty for none.
  StringRef Debug;
  bool MachineVerifier = false;
  /// A section for each function and variable.
  bool Sections = false;
  /// -w, which saves time and which shrinking removes.
  bool Quiet = false;

  bool hasAlu32() const { return Cpu >= 3 || ForcesAlu32; }
  bool optimizes() const { return Optimization != "-O0"; }
  /// Whether the object will have types, not just lines.
  bool hasDebugTypes() const {
    return !Debug.empty() && !Debug.starts_with("-gline");
  }

  /// Compiles to an object. \p Extra goes before the final `-c`.
  Command clang(ArrayRef<std::string> Extra = {}) const;
  /// The same for llc, to which -Os and -Oz are -O2.
  Command llc(ArrayRef<std::string> Extra = {}) const;

  /// The named features that these flags use.
  std::vector<StringRef> features() const;
};

/// Always takes the same number of choices.
Flags chooseFlags(Choices &Source, const FlagPolicy &Policy,
                  const Capabilities &Supported);

/// Every feature that chooseFlags() can use.
std::vector<StringRef> flagFeatures(const FlagPolicy &Policy,
                                    const Capabilities &Supported);

} // namespace bpfhunt

#endif
