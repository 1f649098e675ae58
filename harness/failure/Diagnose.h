// The verdict on a compile that failed.

#ifndef BPFHUNT_HARNESS_FAILURE_DIAGNOSE_H
#define BPFHUNT_HARNESS_FAILURE_DIAGNOSE_H

#include "harness/toolchain/Compiler.h"
#include "harness/verdict/Verdict.h"

namespace bpfhunt {

/// Adds findings to \p V, or refuses the case. It may compile again, to learn
/// what the toolchain supports or whether the input is valid.
Error diagnose(const Case &C, const Compilation &Failed, Compiler &Compile,
               Verdict &V);

} // namespace bpfhunt

#endif
