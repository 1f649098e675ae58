// A libFuzzer target that judges one input each time it is asked.

#ifndef BPFHUNT_FUZZERS_GUIDED_SUPERVISEDTARGET_H
#define BPFHUNT_FUZZERS_GUIDED_SUPERVISEDTARGET_H

#include "fuzzers/guided/TargetReport.h"
#include "harness/toolchain/process/Child.h"

namespace bpfhunt {

/// It belongs to one thread, and dies with it.
class SupervisedTarget {
public:
  explicit SupervisedTarget(ProcessSpec Spec) : Spec(std::move(Spec)) {}
  SupervisedTarget(const SupervisedTarget &) = delete;
  ~SupervisedTarget() { stop(); }

  /// A target that has died, or grown past its limit, is started again.
  Expected<TargetReport> next();

private:
  Error start();
  std::optional<TargetReport> receive();
  /// Returns what it printed.
  std::string stop();

  ProcessSpec Spec;
  Capture Streams;
  Descriptor Socket;
  pid_t Child = 0;
  unsigned Starts = 0;
};

} // namespace bpfhunt

#endif
