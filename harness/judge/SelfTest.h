// Proves that a search on this toolchain could see what it is looking for.

#ifndef BPFHUNT_HARNESS_JUDGE_SELFTEST_H
#define BPFHUNT_HARNESS_JUDGE_SELFTEST_H

#include "harness/judge/Judge.h"

namespace bpfhunt {

/// Compiles a good file, one that makes clang crash and one that makes it loop,
/// and fails unless each is recognised for what it is.
Error selfTest(Judge &J);

} // namespace bpfhunt

#endif
