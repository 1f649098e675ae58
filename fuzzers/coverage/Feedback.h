// What a compile shows of the compiler: the code that ran, and features of the
// output.

#ifndef BPFHUNT_FUZZERS_COVERAGE_FEEDBACK_H
#define BPFHUNT_FUZZERS_COVERAGE_FEEDBACK_H

#include "fuzzers/coverage/Blocks.h"
#include "harness/support/Files.h"
#include "harness/toolchain/Compiler.h"
#include "harness/toolchain/preload/CoverageMap.h"

#include "llvm/Support/MemoryBuffer.h"

namespace bpfhunt {

/// A signal is the index of a block or of a counter of the compiler's own, or
/// from CodeCounters on a feature of the output.
using Signal = uint32_t;
constexpr Signal OutputFeatures = 64 * 1024,
                 SignalCount = CodeCounters + OutputFeatures;

/// It belongs to one thread.
class Feedback {
public:
  /// The sightings after which a block's breakpoint is no longer set.
  static constexpr uint8_t Sightings = 48;

  static Expected<std::unique_ptr<Feedback>> create(const BlockTable &Blocks);

  /// A compiler whose compiles are observed. It must not outlive this object.
  Expected<std::unique_ptr<Compiler>> createCompiler(const Toolchain &T);

  /// Only the compiles between these two calls are observed. The blocks that
  /// they ran count as seen \p Weight times.
  void start();
  std::vector<Signal> stop(uint8_t Weight);

private:
  class ObservedCompiler;
  CoverageMap &map() const;
  llvm::MutableArrayRef<uint8_t> counters() const;

  std::unique_ptr<ScratchFolder> Scratch;
  std::unique_ptr<llvm::WriteThroughMemoryBuffer> Shared;
  std::vector<uint8_t> Seen;
  std::vector<Signal> Output;
};

} // namespace bpfhunt

#endif
