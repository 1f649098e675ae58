#include "harness/oracles/compile/FurtherCompile.h"

#include "harness/readers/log/CrashLog.h"
#include "harness/support/Text.h"

#include <csignal>

namespace bpfhunt {

bool wasKilledFromOutside(const ProcessResult &P) {
  return P.End == Ending::Signaled &&
         llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, P.Code);
}

std::string complaintOf(Artifacts &Failed) {
  CrashLog Log = readCrashLog(Failed.compilation().Process.Stderr);
  for (StringRef Said : {Log.Check, Log.Error, Log.Fatal})
    if (!Said.empty())
      return oneLine(Said);
  return Failed.compilation().succeeded() ? Failed.object().reason()
                                          : "it crashes";
}

bool skipIfStopped(Artifacts &Failed, OracleResult &Result) {
  const ProcessResult &P = Failed.compilation().Process;
  if (P.End == Ending::Exited ||
      (P.End == Ending::Signaled && !wasKilledFromOutside(P)))
    return false;
  Result.skip({"a further compile was stopped, or passed a limit"});
  return true;
}

} // namespace bpfhunt
