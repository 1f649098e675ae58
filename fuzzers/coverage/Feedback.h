// What compiles have shown of the compiler, as counters: the code that ran, and
// features of the output.

#ifndef BPFHUNT_FUZZERS_COVERAGE_FEEDBACK_H
#define BPFHUNT_FUZZERS_COVERAGE_FEEDBACK_H

#include "fuzzers/coverage/Blocks.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Compiler.h"
#include "harness/toolchain/preload/CoverageMap.h"

#include "llvm/Support/MemoryBuffer.h"

namespace bpfhunt {

constexpr size_t OutputCounters = 64 * 1024;

/// It belongs to one thread.
class Feedback {
public:
  /// A breakpoint shows in the first \p Repeats compiles that reach it.
  static Expected<std::unique_ptr<Feedback>> create(const Toolchain &T,
                                                    uint8_t Repeats);

  /// A compiler whose compiles are counted. It must not outlive this object.
  Expected<std::unique_ptr<Compiler>> createCompiler();

  /// The counter of a block has the block's index in blocks().
  ArrayRef<uint8_t> code() const;
  ArrayRef<uint8_t> output() const { return Output; }
  void clear();

  const BlockTable &blocks() const { return Blocks; }

private:
  explicit Feedback(Toolchain T) : T(std::move(T)) {}
  CoverageMap &map() const;

  Toolchain T;
  BlockTable Blocks;
  std::unique_ptr<ScratchFolder> Scratch;
  std::unique_ptr<llvm::WriteThroughMemoryBuffer> Shared;
  std::vector<uint8_t> Output = std::vector<uint8_t>(OutputCounters);
};

} // namespace bpfhunt

#endif
