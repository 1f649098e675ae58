#include "harness/failure/Diagnose.h"

#include "harness/failure/Refusals.h"
#include "harness/failure/Signatures.h"
#include "harness/support/Text.h"

#include <csignal>

namespace bpfhunt {

static bool killedFromOutside(const ProcessResult &P) {
  return P.End == Ending::Signaled &&
         llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, P.Code);
}

/// A fatal error ends in abort() or in a crash banner too, so a crash is a
/// signal that no message explains.
static bool crashed(const ProcessResult &P, const CrashLog &Log,
                    const Compilation &Failed) {
  if (!Log.Check.empty())
    return true;
  // A wrapper script exits with 128 and the signal that ended the compiler.
  constexpr int SignalBase = 128;
  bool Signaled = P.End == Ending::Signaled ||
                  llvm::is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE},
                                     P.Code - SignalBase);
  return Log.Fatal.empty() &&
         (Signaled || Log.Crashed || !Failed.Stacks.empty());
}

static Error explainMessage(const Case &C, const CrashLog &Log,
                            Compiler &Compile, Verdict &V) {
  Expected<Outcome> Is = judgeRefusal(Log, C, Compile);
  if (!Is)
    return Is.takeError();
  if (*Is != Outcome::Finding) {
    V.refuse(*Is, oneLine(Log.Error.empty() ? Log.Fatal : Log.ErrorLine));
  } else if (Log.Verifier.empty()) {
    V.add(fatalFinding(Log.Error.empty() ? Log.Fatal : Log.Error));
  } else if (Log.Verifier.front().After.empty() && C.Lang == Language::MIR) {
    V.refuse(Outcome::Invalid,
             "the input is bad machine code: " + Log.Verifier.front().Problem);
  } else {
    for (const BadMachineCode &Report : Log.Verifier)
      V.add(verifierFinding(Report));
  }
  return Error::success();
}

Error diagnose(const Case &C, const Compilation &Failed, Compiler &Compile,
               Verdict &V) {
  const ProcessResult &P = Failed.Process;
  CrashLog Log = readCrashLog(P.Stderr);
  if (P.End == Ending::OutOfOutput ||
      containsAny(Log.Fatal, {"File too large"})) {
    V.refuse(Outcome::Unsupported, "the compiler's output passes the limit");
  } else if (killedFromOutside(P)) {
    V.refuse(Outcome::Unsupported, "the compiler was killed from outside");
  } else if (P.End == Ending::Stalled) {
    V.refuse(Outcome::Unsupported,
             "the compiler waited for something and used no CPU");
  } else if (P.End == Ending::OutOfTime) {
    V.add(limitFinding(Kind::Hang, Log, Failed.Stacks));
  } else if (P.End == Ending::OutOfMemory || Log.Fatal == "out of memory" ||
             containsAny(P.Stderr, {"instance of 'std::bad_alloc'"})) {
    V.add(limitFinding(Kind::Memory, Log, Failed.Stacks));
  } else if (crashed(P, Log, Failed)) {
    V.add(crashFinding(Log, Failed.Stacks.empty() ? Log.Frames
                                                  : Failed.Stacks.front()));
  } else if (!Log.Error.empty() || !Log.Fatal.empty()) {
    if (Error E = explainMessage(C, Log, Compile, V))
      return E;
  } else {
    // Neither a diagnostic nor a crash: a tool that rejected its command line.
    StringRef Said = StringRef(P.Stderr).split('\n').first;
    V.refuse(Said.contains("Unknown command line argument")
                 ? Outcome::Unsupported
                 : Outcome::Invalid,
             Said.empty() ? "the compiler exited with " + std::to_string(P.Code)
                          : oneLine(Said));
  }
  if (V.Findings.empty())
    return Error::success();

  Expected<bool> Broken = isBrokenIR(C, Compile);
  if (!Broken)
    return Broken.takeError();
  if (*Broken) {
    V.Findings.clear();
    V.refuse(Outcome::Invalid, "the IR does not pass this release's verifier");
  }
  return Error::success();
}

} // namespace bpfhunt
