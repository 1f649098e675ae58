// What the harness concludes about a case.

#ifndef BPFHUNT_HARNESS_VERDICT_VERDICT_H
#define BPFHUNT_HARNESS_VERDICT_VERDICT_H

#include "harness/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace bpfhunt {

enum class Kind {
  Crash,
  Hang,
  Memory,
  Fatal,
  Verifier,
  Object,
  Btf,
  Core,
  WrongCode,
};

StringRef nameOf(Kind K);
std::optional<Kind> parseKind(StringRef Name);

/// Whether findings of this kind are failures to compile, as opposed to faults
/// in an object.
inline bool isCompileFailure(Kind K) { return K <= Kind::Verifier; }

struct Finding {
  Kind Is = Kind::Crash;
  /// One readable line that stays the same while the case is reduced: no names,
  /// numbers or line numbers from the case.
  std::string Signature;
  /// Where, what was expected and what happened, in the case's own terms.
  std::string Detail;
  /// What is to blame, if the oracle can tell without compiling again. It is
  /// read from reduced cases, so it may describe shapes that reduction changes.
  /// Two causes differ when they need separate fixes. Empty means the
  /// signature, or for wrong code whatever blame works out.
  std::string Cause;
};

enum class Outcome { Ok, Finding, Unsupported, Invalid };

StringRef nameOf(Outcome O);

struct Verdict {
  /// At most one for each pair of signature and cause.
  std::vector<Finding> Findings;
  /// Unsupported or Invalid if the case could not be judged, and why.
  std::optional<Outcome> Refusal;
  std::string Reason;
  /// What the compiler printed.
  std::string Output;

  Outcome outcome() const;
  void add(Finding F);
  void refuse(Outcome As, const Twine &Why);
  const Finding *find(StringRef Signature) const;
  /// The faulty relocation of which the wrong code \p F is a symptom, if any.
  const Finding *explanationOf(const Finding &F) const;
};

} // namespace bpfhunt

#endif
