// Who can meet a defect: what input it takes, and whether another target has it
// too. Both are found by changing the case and compiling again.

#ifndef BPFHUNT_TRIAGE_RANK_EXPOSURE_H
#define BPFHUNT_TRIAGE_RANK_EXPOSURE_H

#include "harness/judge/Judge.h"

#include "llvm/Support/JSON.h"

namespace bpfhunt {

/// How far a case is from what BPF programs are made of.
enum class Reach {
  OrdinaryC,
  RareConstruct,
  RareFlags,
  Assembly,
  Cxx,
  IR,
  AbsurdSize
};

enum class OtherTarget {
  Untried,   ///< The case cannot be compiled or run for x86-64.
  Unrelated, ///< What is wrong exists only in BPF objects, as BTF does.
  Passes,
  Fails,
};

struct Exposure {
  Reach Input = Reach::OrdinaryC;
  /// The flags, the construct or the size that make the input rare: "-O0".
  std::string Needs;
  OtherTarget OnX86 = OtherTarget::Untried;
};

/// What the language and the flags of \p C say, without a compile.
Exposure estimateExposure(const Case &C);

/// \p C shows \p F on the toolchain of \p J.
Expected<Exposure> measureExposure(Judge &J, const Case &C, const Finding &F);

/// The keys "reach", "needs" and "x86_64".
llvm::json::Object keysOf(const Exposure &E);
/// Nothing if \p Keys lacks one of them.
std::optional<Exposure> readExposure(const llvm::json::Object &Keys);

} // namespace bpfhunt

#endif
