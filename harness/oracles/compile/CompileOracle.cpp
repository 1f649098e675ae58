// The compile ends in time with what its flags ask for, or in a refusal that
// the input gives a reason for.

#include "harness/oracles/Oracle.h"
#include "harness/oracles/compile/FurtherCompile.h"
#include "harness/oracles/compile/Refusals.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"

#include "llvm/BinaryFormat/Magic.h"

#include <csignal>

namespace bpfhunt {

static Skip unsupported(StringRef Reason, std::string Detail = "") {
  return {Reason.str(), std::move(Detail), Outcome::Unsupported};
}

/// A fatal error ends in abort() or in a crash banner too, so a crash is a
/// signal that no message explains.
static bool crashed(const Compilation &Failed, const CrashLog &Log) {
  if (!Log.Check.empty())
    return true;
  // A wrapper script exits with 128 and the signal that ended the compiler.
  constexpr int SignalBase = 128;
  const ProcessResult &P = Failed.Process;
  bool Signaled = P.End == Ending::Signaled ||
                  llvm::is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE},
                                     P.Code - SignalBase);
  return Log.Fatal.empty() &&
         (Signaled || Log.Crashed || !Failed.Stacks.empty());
}

static OracleResult judgeMessage(Subject &S, const CrashLog &Log) {
  if (Log.Verifier.empty() || !Log.Error.empty()) {
    // Telling whose fault an error is takes compiles, which a reduction that is
    // after another kind would spend on most of its candidates.
    if (!Log.Error.empty() && S.Options.Only &&
        S.Options.Only != FindingKind::Fatal)
      return unsupported("the compiler refuses it", oneLine(Log.ErrorLine));
    if (std::optional<Skip> Why = excuseRefusal(Log, S.Made))
      return *Why;
    return fatalFinding(Log.Error.empty() ? Log.Fatal : Log.Error);
  }
  if (Log.Verifier.front().After.empty() && S.Made.Input.Lang == Language::MIR)
    return Skip{"the input is invalid",
                "the input is bad machine code: " +
                    Log.Verifier.front().Problem,
                Outcome::Invalid};
  OracleResult Result;
  for (const BadMachineCode &Report : Log.Verifier)
    Result.add(verifierFinding(Report));
  return Result;
}

static OracleResult judgeFailure(Subject &S) {
  const Compilation &Failed = S.Made.compilation();
  const ProcessResult &P = Failed.Process;
  CrashLog Log = readCrashLog(P.Stderr);
  if (P.End == Ending::OutOfOutput ||
      containsAny(Log.Fatal, {"File too large"}))
    return unsupported("the compiler's output passes the limit");
  if (StringRef(Log.Error + Log.Fatal).ends_with("Permission denied"))
    return Skip{"the case reaches outside its scratch folder",
                oneLine(Log.Error + Log.Fatal), Outcome::Invalid};
  if (wasKilledFromOutside(P))
    return unsupported("the compiler was killed from outside");
  if (P.End == Ending::Stalled)
    return unsupported("the compiler waited for something and used no CPU");
  if (P.End == Ending::OutOfTime)
    return limitFinding(FindingKind::Hang, Log, Failed.Stacks);
  if (P.End == Ending::OutOfMemory || Log.Fatal == "out of memory" ||
      containsAny(P.Stderr, {"instance of 'std::bad_alloc'"}))
    return limitFinding(FindingKind::Memory, Log, Failed.Stacks);
  if (crashed(Failed, Log))
    return crashFinding(Log, Failed.Stacks.empty() ? Log.Frames
                                                   : Failed.Stacks.front());
  if (!Log.Error.empty() || !Log.Fatal.empty())
    return judgeMessage(S, Log);

  // Neither a diagnostic nor a crash: a tool that rejected its command line.
  StringRef Said = StringRef(P.Stderr).split('\n').first;
  return Skip{
      "the flags are refused",
      Said.empty() ? "the compiler exited with " + std::to_string(P.Code)
                   : oneLine(Said),
      Said.contains("Unknown command line argument") ? Outcome::Unsupported
                                                     : Outcome::Invalid};
}

/// The compile has succeeded, and left no object that can be read.
static OracleResult judgeProduct(Artifacts &Made) {
  StringRef Bytes = Made.compilation().Product;
  if (BpfObject::identify(Bytes))
    return Finding{FindingKind::Object, "malformed ELF file",
                   Made.object().reason()};
  bool IsForOtherTarget =
      Made.Options.TargetsBpf
          ? !*Made.Options.TargetsBpf
          : llvm::identify_magic(Bytes) != llvm::file_magic::unknown;
  if (Made.Options.Makes != Product::Object || IsForOtherTarget)
    return Made.Input.Calls.empty()
               ? OracleResult()
               : unsupported("its flags give no BPF object to make a CALL in");
  // A flag that is not known here may suppress the object of any file.
  if (!Made.variant(Made.Input.withSource("")).object())
    return unsupported("its flags ask for a BPF object, and give none for any "
                       "file");
  return Finding{FindingKind::Object, "no object is written",
                 formatv("the compiler succeeds, and leaves {0} bytes that are "
                         "no BPF object",
                         Bytes.size()),
                 "no object is written"};
}

OracleResult judgeCompile(Subject &S) {
  Artifacts &Made = S.Made;
  if (Made.Input.Object && Made.object())
    return OracleResult::notApplicable("the object was made elsewhere");
  if (std::string Missing = Made.missingTool(); !Missing.empty())
    return unsupported("the toolchain cannot run the case's commands", Missing);
  if (Made.compilation().succeeded()) {
    if (!Made.object())
      return judgeProduct(Made);
    // Unlike clang, llc only warns of a CPU that it does not know.
    if (Made.Options.Cpu >= 4 &&
        Made.Input.Pipeline.back().Program == Tool::Llc &&
        !Made.supports(Capability::CpuV4))
      return Skip{"this release ignores the CPU that the flags name"};
    return {};
  }
  OracleResult Result = judgeFailure(S);
  // Release builds do not always verify their input, and may then do anything.
  bool IsRefused =
      Result.Skipped && Result.Skipped->Refusal == Outcome::Invalid;
  if ((!Result.Findings.empty() || IsRefused) &&
      Made.Input.Lang == Language::IR) {
    StringRef Said = Made.frontEnd().Process.Stderr;
    // The verifier's own words come before the tool's, which only say that it
    // failed.
    CrashLog Log = readCrashLog(Said);
    StringRef First = Said.ltrim().split('\n').first;
    if ((!Log.Error.empty() || !Log.Fatal.empty()) &&
        (!IsRefused || First != Log.ErrorLine))
      return Skip{"the input is invalid",
                  "the IR does not pass this release's verifier: " +
                      oneLine(First),
                  Outcome::Invalid};
    // LLVM drops such debug info and goes on, but CO-RE cannot do without it.
    if (Said.contains("ignoring invalid debug info") &&
        Verdict{Result.Findings}.find(FindingKind::Fatal))
      return Skip{"the input is invalid",
                  "the debug info does not pass this release's verifier: " +
                      oneLine(First),
                  Outcome::Invalid};
  }
  return Result;
}

} // namespace bpfhunt
