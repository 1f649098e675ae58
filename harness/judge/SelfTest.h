// Proves that a search on this toolchain could see what it is looking for.

#ifndef BPFHUNT_HARNESS_JUDGE_SELFTEST_H
#define BPFHUNT_HARNESS_JUDGE_SELFTEST_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// Compiles a good file, one that makes clang crash and one that makes it loop,
/// and fails unless each is recognised for what it is.
Error selfTest(Judge &J);

/// For a build that is compared with a baseline. It may be so broken that no
/// compile succeeds, which is then a finding, but it has to know the target.
Error requireBpfTarget(Judge &J);

} // namespace bpfhunt

#endif
