#include "reducers/reduce/OtherReducers.h"
#include "harness/support/Files.h"
#include "reducers/engine/Pass.h"
#include "llvm/Support/Program.h"

namespace bpfhunt {

/// After this, the result so far is taken.
static constexpr double LlvmReduceSeconds = 60, CviseSeconds = 3600;

/// Runs a reducer in a folder that holds the source as case.EXT and a script,
/// test.sh, which gives a candidate its directives back. Returns what the
/// reducer left in case.EXT.
static Expected<std::string> runReducer(ProcessSpec Spec, const Toolchain &T,
                                        const Case &C, const Finding &F) {
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string Name = ("case" + extensionOf(C.Lang)).str();
  Case Directives = C.withSource("");
  if (!C.Folder.empty() && C.Lang == Language::C)
    llvm::append_values(Directives.Pipeline[0].Flags, "-iquote", C.Folder);
  std::string Script = "#!/bin/sh\n{ printf %s " +
                       joinWords(Directives.text()) + "; cat -- \"${1:-" +
                       Name + "}\"; } > $$" + Name + "\nexec " +
                       joinWords({programPath(), "check", "--toolchain",
                                  T.Worker.empty() ? T.Clang : "builtin",
                                  "--expect=" + F.signature()}) +
                       " $$" + Name + "\n";
  if (Error E = replaceFile((*Scratch)->file("test.sh"), Script,
                            /*Executable=*/true))
    return E;
  if (Error E = writeFile((*Scratch)->file(Name), C.Source))
    return E;
  Spec.Arguments.push_back(Name);
  Spec.Folder = (*Scratch)->path();
  Spec.Environment = {"TMPDIR=" + Spec.Folder};
  Spec.Limit.MemoryBytes = UINT64_MAX;
  if (Error E = runSupervised(Spec).takeError())
    return E;
  return readFile((*Scratch)->file(Name));
}

/// llvm-reduce prints what it has read in its own release's dialect.
static bool changesDialect(StringRef Before, StringRef After) {
  auto Upgrades = [&](StringRef Old, StringRef New) {
    return Before.contains(Old) && !Before.contains(New) && After.contains(New);
  };
  return Upgrades("* ", " ptr ") || Upgrades("@llvm.dbg.", "#dbg_");
}

Expected<std::string> runLlvmReduce(const Toolchain &T, const Case &C,
                                    const Finding &F) {
  std::string Program = T.program("llvm-reduce");
  if (Program.empty())
    return C.Source;
  Expected<std::string> Result =
      runReducer({.Arguments = {Program, "--test=./test.sh", "--in-place"},
                  .Limit = {.CpuSeconds = LlvmReduceSeconds}},
                 T, C, F);
  if (Result && changesDialect(C.Source, *Result))
    return C.Source;
  return Result;
}

Expected<std::string> findCvise() {
  if (llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName("cvise"))
    return *Path;
  return makeError("cvise is not on PATH; install it, or leave out --cvise");
}

Expected<std::string> runCvise(const Toolchain &T, const Case &C,
                               const Finding &F, unsigned Jobs) {
  Expected<std::string> Program = findCvise();
  if (!Program)
    return Program;
  return runReducer(
      {.Arguments = {*Program, "-n", std::to_string(Jobs), "./test.sh"},
       .Limit = {.CpuSeconds = CviseSeconds}},
      T, C, F);
}

} // namespace bpfhunt
