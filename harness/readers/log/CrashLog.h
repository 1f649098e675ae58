// What an LLVM tool's standard error says about its failure.

#ifndef BPFHUNT_HARNESS_READERS_LOG_CRASHLOG_H
#define BPFHUNT_HARNESS_READERS_LOG_CRASHLOG_H

#include "harness/toolchain/process/Stack.h"

namespace bpfhunt {

/// One complaint of the machine verifier.
struct BadMachineCode {
  std::string Problem;
  /// The instruction as printed, and its opcode; empty for a block or function.
  std::string Instruction;
  std::string Opcode;
  /// The pass that ran before the verifier.
  std::string After;
};

struct CrashLog {
  /// The first ordinary diagnostic, without its prefix, and all of its line.
  std::string Error;
  std::string ErrorLine;
  /// Whether that diagnostic points at a line of the input.
  bool ErrorHasLocation = false;
  /// The message of report_fatal_error.
  std::string Fatal;
  /// A failed assertion, an llvm_unreachable or a sanitizer's report, in words
  /// that do not change with the input.
  std::string Check;
  std::vector<BadMachineCode> Verifier;
  /// The innermost pass that was running, pass managers aside.
  std::string Pass;
  /// Whether LLVM's signal handler or the driver said that the tool crashed.
  bool Crashed = false;
  /// The printed backtrace, from the frame that failed.
  Stack Frames;
};

CrashLog readCrashLog(StringRef Text);

} // namespace bpfhunt

#endif
