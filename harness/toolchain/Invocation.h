// Turns a RUN line into the stock commands of one toolchain.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_INVOCATION_H
#define BPFHUNT_HARNESS_TOOLCHAIN_INVOCATION_H

#include "harness/case/Case.h"
#include "harness/toolchain/Toolchain.h"

namespace bpfhunt {

struct Invocation {
  /// The program, its flags, its input and its output.
  std::vector<std::string> Arguments;
  std::string Output;
  /// Whether the program is clang's driver, as opposed to -cc1, llc or opt.
  bool IsDriver = false;
  /// The tool that the first argument names.
  Tool Program = Tool::Clang;
};

/// Empty if the toolchain lacks \p Program.
std::string pathOf(const Toolchain &T, Tool Program);

/// One invocation for each stage, the first reading \p Input. Outputs are in
/// the working folder. Where the toolchain has no llc or opt, clang stands in;
/// it is an error if it cannot.
Expected<std::vector<Invocation>>
planInvocations(const Toolchain &T, const Case &C, StringRef Input);

/// A wrapper script may need to write and run anything, so it is not.
bool isConfined(const Toolchain &T);

/// The error that planInvocations() would give.
Error checkTools(const Toolchain &T, const Case &C);

} // namespace bpfhunt

#endif
