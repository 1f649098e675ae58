// A case in, a verdict out. A Judge belongs to one thread.

#ifndef BPFHUNT_HARNESS_JUDGE_JUDGE_H
#define BPFHUNT_HARNESS_JUDGE_JUDGE_H

#include "harness/oracles/Oracle.h"

namespace bpfhunt {

/// Runs the registered oracles. An error is a broken environment or an
/// interrupt.
Expected<Verdict> runOracles(Artifacts &Made, const JudgeOptions &Options = {});

class Judge {
public:
  static Expected<std::unique_ptr<Judge>> create(const Toolchain &T);
  /// \p Fast takes the place of createFastCompiler(), and \p Stock, if it is
  /// given, that of createStockCompiler().
  static Expected<std::unique_ptr<Judge>>
  create(std::unique_ptr<Compiler> Fast,
         std::unique_ptr<Compiler> Stock = nullptr);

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
