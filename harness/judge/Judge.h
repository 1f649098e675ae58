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

  virtual ~Judge() = default;

  /// An error is a broken environment or an interrupt.
  virtual Expected<Verdict> judge(const Case &C,
                                  const JudgeOptions &Options = {});

  /// The same by the plain stock command, which is slower and gives no stacks.
  virtual Expected<Verdict> judgeStock(const Case &C,
                                       const JudgeOptions &Options = {});

  /// The judge of the build that this one compares with, if it does.
  virtual Judge *baseline() { return nullptr; }
  /// A judge of the same toolchain that compares with nothing.
  virtual Judge &alone() { return *this; }

  Compiler &compiler() { return *Fast; }
  Compiler &stockCompiler() { return *Stock; }
  const Toolchain &toolchain() const { return Fast->toolchain(); }
  virtual uint64_t compiles() const {
    return Fast->compiles() + Stock->compiles();
  }

protected:
  /// The two share their compilers.
  Judge(const Judge &) = default;

private:
  Judge(std::unique_ptr<Compiler> Fast, std::unique_ptr<Compiler> Stock)
      : Fast(std::move(Fast)), Stock(std::move(Stock)) {}

  std::shared_ptr<Compiler> Fast;
  std::shared_ptr<Compiler> Stock;
};

/// The finding of a judgeStock() verdict that stands for \p F, or null.
const Finding *findAgain(const Verdict &Stock, const Finding &F);

} // namespace bpfhunt

#endif
