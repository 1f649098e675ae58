// A case in, a verdict out. A Judge belongs to one thread.

#ifndef BPFHUNT_HARNESS_VERDICT_JUDGE_H
#define BPFHUNT_HARNESS_VERDICT_JUDGE_H

#include "harness/toolchain/Compiler.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// The CPU time after which a compile is a hang.
constexpr double HangSeconds = 10;
/// The same for \p C, which gets more if it is large.
double hangSecondsFor(const Case &C);

struct JudgeOptions {
  /// A search may set less than HangSeconds, and confirm() what it finds.
  double CpuSeconds = HangSeconds;
  /// Skip the oracles that cannot report this kind.
  std::optional<Kind> Only;
  /// The calls are known to be well defined, as those of a generated case are,
  /// so the host is not asked before a wrong result is reported.
  bool TrustsCalls = false;
};

class Judge {
public:
  static Expected<std::unique_ptr<Judge>> create(const Toolchain &T);
  /// \p Fast takes the place of createFastCompiler().
  static Expected<std::unique_ptr<Judge>>
  create(std::unique_ptr<Compiler> Fast);

  /// An error is a broken environment or an interrupt.
  Expected<Verdict> judge(const Case &C, const JudgeOptions &Options = {});

  /// The same by the plain stock command, which is slower and gives no stacks.
  Expected<Verdict> judgeStock(const Case &C, const JudgeOptions &Options = {});

  /// Whether the plain stock command shows \p F too, under the full limits.
  Expected<bool> confirm(const Case &C, const Finding &F);

  Compiler &compiler() { return *Fast; }
  const Toolchain &toolchain() const { return Fast->toolchain(); }
  uint64_t compiles() const { return Fast->compiles() + Stock->compiles(); }

private:
  Judge(std::unique_ptr<Compiler> Fast, std::unique_ptr<Compiler> Stock)
      : Fast(std::move(Fast)), Stock(std::move(Stock)) {}

  std::unique_ptr<Compiler> Fast;
  std::unique_ptr<Compiler> Stock;
};

/// The finding of a judgeStock() verdict that stands for \p F, or null.
const Finding *findAgain(const Verdict &Stock, const Finding &F);

} // namespace bpfhunt

#endif
