#include "reducers/reduce/Scripted.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/toolchain/process/Process.h"
#include "reducers/reduce/Source.h"

namespace bpfhunt {

/// C-Reduce's limit.
static constexpr double ScriptSeconds = 300;

static Expected<bool> isInteresting(ProcessSpec Script, StringRef FileName,
                                    StringRef Text) {
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  if (Error E = writeFile((*Scratch)->file(FileName), Text))
    return E;
  Script.Folder = (*Scratch)->path();
  Expected<ProcessResult> Result = runSupervised(Script);
  if (!Result)
    return Result.takeError();
  return Result->succeeded();
}

Expected<std::string> reduceWithScript(StringRef Script, StringRef Tools,
                                       StringRef FileName, std::string Text,
                                       unsigned Jobs,
                                       const SearchOptions &Options) {
  Expected<std::string> Program = readFile(Script);
  if (!Program)
    return Program;
  if (StringRef First = StringRef(*Program).split('\n').first;
      First.starts_with("#!") && First.ends_with("\r"))
    return makeError(
        "'" + Script +
        "' has CRLF line ends, so it cannot be run; save it with LF");
  ProcessSpec Spec{.Arguments = {absolutePath(Script)},
                   .Limit = {ScriptSeconds, /*MemoryBytes=*/UINT64_MAX}};
  if (!Tools.empty())
    Spec.Environment = {
        ("PATH=" + Tools + ":" + StringRef(std::getenv("PATH"))).str()};
  // C-Reduce takes a script without a first line for the shell's.
  if (!StringRef(*Program).starts_with("#!") &&
      !StringRef(*Program).contains('\0'))
    Spec.Arguments.insert(Spec.Arguments.begin(), "/bin/sh");

  Expected<bool> Holds = isInteresting(Spec, FileName, Text);
  if (!Holds)
    return Holds.takeError();
  if (!*Holds)
    return makeError("'" + Script + "' does not exit with 0 on the input. It " +
                     "runs in an empty folder, and must read '" + FileName +
                     "' there");

  // Machine IR has only the passes that suit any text.
  Search S(
      {languageOf(FileName).value_or(Language::MIR), std::move(Text)},
      [&](Case &Candidate, unsigned) {
        return isInteresting(Spec, FileName, Candidate.Source);
      },
      Jobs, Options);
  if (Error E = reduceSource(S))
    return E;
  if (Error E = polishSource(S))
    return E;
  return S.best().Source;
}

} // namespace bpfhunt
