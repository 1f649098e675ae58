// Compiles cases. A Compiler belongs to one thread.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_COMPILER_H
#define BPFHUNT_HARNESS_TOOLCHAIN_COMPILER_H

#include "harness/case/Case.h"
#include "harness/toolchain/Toolchain.h"
#include "harness/toolchain/process/Process.h"
#include "harness/toolchain/process/Stack.h"

#include <memory>

namespace bpfhunt {

struct Compilation {
  /// Of the last stage that ran.
  ProcessResult Process;
  /// What the last stage wrote: an object, or text after -S or -E.
  std::string Product;
  /// The stack of a crash, or several of a process that met a limit. Empty
  /// where they cannot be taken.
  std::vector<Stack> Stacks;
  /// The scratch folder that it ran in, which debug info may name.
  std::string Folder;

  bool succeeded() const { return Process.succeeded(); }
};

class Compiler {
public:
  virtual ~Compiler() = default;

  /// A compiler that fails is a result. An error is a broken environment, a
  /// tool that the toolchain lacks, or an interrupt.
  virtual Expected<Compilation> compile(const Case &C,
                                        const Limits &Limit = {}) = 0;
  /// The same under the heap of createPerturbedCompiler(), in the same folder.
  virtual Expected<Compilation> compilePerturbed(const Case &C,
                                                 const Limits &Limit) {
    return makeError("this compiler's heap cannot be laid out in another way");
  }
  virtual const Toolchain &toolchain() const = 0;

  /// How many cases it has compiled.
  uint64_t compiles() const { return Compiles; }

protected:
  uint64_t Compiles = 0;
};

/// Runs the RUN line just as a user would, with nothing of ours attached.
Expected<std::unique_ptr<Compiler>> createStockCompiler(const Toolchain &T);

/// The same with another layout of the heap, and with fresh and freed memory
/// overwritten. Only a compiler that is at fault gives another result then.
Expected<std::unique_ptr<Compiler>> createPerturbedCompiler(const Toolchain &T);

/// Runs the same programs under a fork server, and takes their stacks. For
/// `builtin`, the worker stands in for them wherever it can.
Expected<std::unique_ptr<Compiler>> createFastCompiler(const Toolchain &T);

} // namespace bpfhunt

#endif
