#include "harness/machines/host/Host.h"

#include "harness/machines/host/Linker.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>

namespace bpfhunt {

using Status = Reference::Status;

static constexpr double HostCpuSeconds = 2;
/// Every address differs between these, so a result made of one shows. They lie
/// above the first gigabyte, anywhere in which Linux may start the runner's
/// heap.
static constexpr Layout Layouts[] = {{0x50000000, 64}, {0x7a5c1000, 208}};

static Reference readReport(const ProcessResult &Run, ArrayRef<Call> Calls,
                            const Prototypes &Types) {
  Reference Answer{Status::Known};
  for (StringRef Line : llvm::split(Run.Stdout, '\n')) {
    if (Answer.Values.size() == Calls.size())
      break;
    const std::string &Function = Calls[Answer.Values.size()].Function;
    auto [Word, Rest] = Line.split(' ');
    if (Word == runner::UndefinedWord)
      return {Status::Undefined,
              ("undefined behaviour in " + Function + " on the host: " + Rest)
                  .str()};
    if (Word == runner::InexpressibleWord)
      return {Status::Inexpressible,
              ("on the host, " + Function + " " + Rest).str()};
    HostValue Value;
    if (Word != runner::ResultWord || Rest.consumeInteger(16, Value.Result) ||
        !Rest.consume_front(" ") || Rest.consumeInteger(16, Value.Observed) ||
        Rest.ltrim().getAsInteger(16, Value.Accesses))
      break;
    Value.Result &= Types.at(Function).Result.mask();
    Answer.Values.push_back(Value);
  }
  if (Answer.Values.size() == Calls.size())
    return Answer;
  if (Run.End == Ending::Signaled && Run.Code == SIGSYS)
    return {Status::Inexpressible,
            "on the host, the file makes a system call, which is forbidden"};
  return {Status::Inexpressible, Run.End == Ending::OutOfTime
                                     ? "on the host, the file runs too long"
                                     : "on the host, the file gives no result"};
}

static Expected<Reference> runImage(StringRef Object, ArrayRef<Call> Calls,
                                    const Prototypes &Types, Layout Where) {
  Expected<std::string> Job = linkJob(Object, Calls, Types, Where);
  if (!Job)
    return Reference{Status::Inexpressible, "the host cannot load the file: " +
                                                toString(Job.takeError())};
  static thread_local std::unique_ptr<ScratchFolder> Scratch;
  if (!Scratch)
    if (Error E = ScratchFolder::create().moveInto(Scratch))
      return E;
  if (Error E = writeFile(Scratch->file("job"), *Job))
    return E;
  ProcessSpec Spec{{resourcePath("bpfhunt-host"), Scratch->file("job")}};
  Spec.Limit.CpuSeconds = HostCpuSeconds;
  Spec.Limit.OutputBytes = 1 << 20;
  Expected<ProcessResult> Run = runProcess(Spec);
  if (!Run)
    return Run.takeError();
  // Only the runner can write there: the sandbox forbids it.
  if (!Run->Stderr.empty())
    return makeError("the host reference cannot start: " +
                     StringRef(Run->Stderr).trim());
  return readReport(*Run, Calls, Types);
}

Expected<Reference> runOnHost(StringRef Object, ArrayRef<Call> Calls,
                              const Prototypes &Types) {
  Expected<Reference> First = runImage(Object, Calls, Types, Layouts[0]);
  if (!First || First->Kind != Status::Known)
    return First;
  Expected<Reference> Second = runImage(Object, Calls, Types, Layouts[1]);
  if (!Second || Second->Kind != Status::Known)
    return Second;
  for (auto [One, A, B] : llvm::zip(Calls, First->Values, Second->Values))
    if (A.Result != B.Result || A.Observed != B.Observed)
      return Reference{
          Status::Undefined,
          "what " + One.Function +
              " does depends on addresses or on uninitialized values"};
  return First;
}

} // namespace bpfhunt
