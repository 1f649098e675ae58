#include "harness/toolchain/Compiler.h"

#include "harness/case/FlagGroups.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Covered.h"
#include "harness/toolchain/Invocation.h"
#include "harness/toolchain/builtin/Tools.h"
#include "harness/toolchain/preload/CoverageMap.h"
#include "harness/toolchain/process/Confinement.h"
#include "harness/toolchain/process/ForkServer.h"
#include "harness/toolchain/process/InheritedLimits.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace bpfhunt {

namespace {

class StockCompiler : public Compiler {
public:
  StockCompiler(const Toolchain &T, std::unique_ptr<ScratchFolder> Scratch,
                bool IsPerturbed = false)
      : T(T), Scratch(std::move(Scratch)), IsPerturbed(IsPerturbed) {}

  Expected<Compilation> compile(const Case &C, const Limits &Limit) override;
  Expected<Compilation> compilePerturbed(const Case &C,
                                         const Limits &Limit) override {
    llvm::SaveAndRestore Usual(IsPerturbed, true);
    return compile(C, Limit);
  }
  const Toolchain &toolchain() const override { return T; }

  /// \p Also is one more file that the compiler may write.
  Error confine(StringRef Also);

protected:
  virtual Error run(const Invocation &Step, const Limits &Limit,
                    Compilation &Result);
  ProcessSpec specFor(std::vector<std::string> Arguments,
                      const Limits &Limit) const;
  /// Reads and removes a scratch file, if it is there.
  Expected<std::string> takeFile(StringRef Name) const;
  Error writeInput(const Case &C, StringRef Name) const;

  Toolchain T;
  std::unique_ptr<ScratchFolder> Scratch;
  bool IsPerturbed;
  Descriptor Ruleset;
};

class FastCompiler : public StockCompiler {
public:
  FastCompiler(const Toolchain &T, std::unique_ptr<ScratchFolder> Scratch,
               StringRef MapPath)
      : StockCompiler(T, std::move(Scratch)), MapPath(MapPath) {}

private:
  Error run(const Invocation &Step, const Limits &Limit,
            Compilation &Result) override;
  ForkServer &serverFor(const std::string &Program);
  Expected<ArrayRef<std::string>>
  expand(const std::vector<std::string> &Driver);
  Expected<std::vector<std::string>> withoutDriver(const Invocation &Step);

  /// Empty if coverage is not measured.
  std::string MapPath;
  /// By their program, and by whether its heap is perturbed.
  std::map<std::pair<std::string, bool>, ForkServer> Servers;
  std::map<std::vector<std::string>, std::vector<std::string>> Expansions;
};

} // namespace

static constexpr StringRef StacksFile = "stacks";
static constexpr size_t MaxExpansions = 4096;

/// The driver's frames and a randomised start leave the stock command a little
/// less stack. With this much more, what overflows here overflows there too.
static constexpr uint64_t StackMargin = 96 * 1024;

ProcessSpec StockCompiler::specFor(std::vector<std::string> Arguments,
                                   const Limits &Limit) const {
  // Symbolizing a crash costs ten times what the compile did.
  ProcessSpec Spec{
      std::move(Arguments), Scratch->path(), {}, Limit, Ruleset.get()};
  llvm::append_values(Spec.Environment, "TMPDIR=" + Scratch->path(),
                      "LLVM_DISABLE_SYMBOLIZATION=1", "LC_ALL=C");
  if (IsPerturbed)
    Spec.Environment.push_back(
        "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0:"
        "glibc.malloc.perturb=165");
  return Spec;
}

Error StockCompiler::confine(StringRef Also) {
  if (!isConfined(T))
    return Error::success();
  return createRuleset({Scratch->path(), "/dev/null", Also.str()},
                       {T.RealClang, T.program("llc"), T.program("opt"),
                        T.program("llvm-symbolizer"), pathOf(T, Tool::Objdump),
                        pathOf(T, Tool::IrLinker),
                        pathOf(T, Tool::ObjectLinker), T.Worker})
      .moveInto(Ruleset);
}

Expected<std::string> StockCompiler::takeFile(StringRef Name) const {
  std::string Path = Scratch->file(Name);
  if (!llvm::sys::fs::is_regular_file(Path))
    return "";
  Expected<std::string> Content = readFile(Path);
  llvm::sys::fs::remove(Path);
  return Content;
}

static std::vector<std::string> withoutCrashFiles(const Invocation &Step) {
  std::vector<std::string> Arguments = Step.Arguments;
  if (Step.IsDriver)
    Arguments.push_back("-fno-crash-diagnostics");
  return Arguments;
}

Error StockCompiler::run(const Invocation &Step, const Limits &Limit,
                         Compilation &Result) {
  return runProcess(specFor(withoutCrashFiles(Step), Limit))
      .moveInto(Result.Process);
}

/// The compiler reads a copy, whose name does not change from case to case. A
/// line marker gives __FILE__ and its kin the name of the user's file.
static std::string markedSource(const Case &C) {
  if (C.Lang != Language::C || C.FileName.empty())
    return C.Source;
  std::string Text = "#line 1 \"";
  llvm::raw_string_ostream(Text).write_escaped(C.FileName);
  return Text + "\"\n" + C.Source;
}

Error StockCompiler::writeInput(const Case &C, StringRef Name) const {
  for (const auto &[Path, Text] : C.Companions) {
    if (Error E = makeFolder(llvm::sys::path::parent_path(Scratch->file(Path))))
      return E;
    if (Error E = writeFile(Scratch->file(Path), Text))
      return E;
  }
  return writeFile(Scratch->file(Name), markedSource(C));
}

Expected<Compilation> StockCompiler::compile(const Case &C,
                                             const Limits &Limit) {
  std::string Input = ("case" + extensionOf(C.Lang)).str();
  Expected<std::vector<Invocation>> Plan = planInvocations(T, C, Input);
  if (!Plan)
    return Plan.takeError();
  if (Error E = writeInput(C, Input))
    return E;

  ++Compiles;
  Compilation Result{.Folder = Scratch->path()};
  for (const Invocation &Step : *Plan) {
    if (Error E = run(Step, Limit, Result))
      return E;
    if (!Result.succeeded())
      break;
  }
  for (const auto &[Path, Text] : C.Companions)
    llvm::sys::fs::remove(Scratch->file(Path));
  if (Error E = takeFile(Plan->back().Output).moveInto(Result.Product))
    return E;
  if (Plan->back().Program == Tool::Objdump)
    Result.Product = std::move(Result.Process.Stdout);
  if (Error E = Result.succeeded() ? Error::success()
                                   : blameInheritedLimit(Result.Process, Limit))
    return E;
  if (!Result.succeeded() &&
      containsAny(Result.Process.Stderr,
                  {"No space left on device", "Disk quota exceeded"}))
    return makeError("the disk that holds '" + Scratch->path() +
                     "' is full; free some of it, or set TMPDIR");
  return Result;
}

ForkServer &FastCompiler::serverFor(const std::string &Program) {
  if (auto Found = Servers.find({Program, IsPerturbed}); Found != Servers.end())
    return Found->second;
  ProcessSpec Spec = specFor({Program}, {});
  Spec.Limit.StackBytes += StackMargin;
  // LD_PRELOAD cannot hold a path with a space, so it names a link.
  llvm::sys::fs::create_link(resourcePath("preload.so"),
                             Scratch->file("preload.so"));
  Spec.Environment.push_back("LD_PRELOAD=./preload.so");
  // A shared ASan runtime otherwise demands to be the first library.
  Spec.Environment.push_back(
      ("ASAN_OPTIONS=" + StringRef(std::getenv("ASAN_OPTIONS")) +
       ":verify_asan_link_order=0")
          .str());
  Spec.Environment.push_back(BPFHUNT_STACKS_VARIABLE "=" +
                             Scratch->file(StacksFile));
  if (!MapPath.empty() && (T.Worker.empty() || Program == T.Worker))
    Spec.Environment.push_back(BPFHUNT_COVERAGE_VARIABLE "=" + MapPath);
  return Servers.try_emplace({Program, IsPerturbed}, std::move(Spec))
      .first->second;
}

/// The -cc1 or -cc1as command that the driver would run, if it would run just
/// that one.
Expected<ArrayRef<std::string>>
FastCompiler::expand(const std::vector<std::string> &Driver) {
  if (auto Found = Expansions.find(Driver); Found != Expansions.end())
    return Found->second;

  std::vector<std::string> Command;
  // A wrapper script must see every compile.
  if (ForkServer &Server = serverFor(Driver[0]); Server.attaches()) {
    std::vector<std::string> Ask = Driver;
    Ask.push_back("-###");
    Expected<ProcessResult> Answer =
        Server.run(Ask, {.StackBytes = Limits().StackBytes + StackMargin});
    if (!Answer)
      return Answer.takeError();
    std::vector<std::vector<std::string>> Jobs;
    for (StringRef Line : splitLines(Answer->Stderr))
      if (Line.starts_with(" \""))
        Jobs.push_back(splitWords(Line));
    if (Answer->succeeded() && !StringRef(Answer->Stderr).contains("error: ") &&
        Jobs.size() == 1 && Jobs[0].size() > 1 &&
        llvm::is_contained({"-cc1", "-cc1as"}, Jobs[0][1])) {
      Jobs[0][0] = Driver[0];
      Command = std::move(Jobs[0]);
    }
  }
  if (Expansions.size() >= MaxExpansions)
    Expansions.clear();
  return Expansions[Driver] = std::move(Command);
}

/// The command of expand(), or else the driver's own. An expansion costs as
/// much as a small compile, so what the driver only passes on is left out of
/// it: options of LLVM, and the version of BPF.
Expected<std::vector<std::string>>
FastCompiler::withoutDriver(const Invocation &Step) {
  static constexpr StringRef AnyCpu = "generic";
  std::vector<std::string> Whole = withoutCrashFiles(Step), Driver, PassedOn;

  StringRef Cpu;
  for (FlagGroup Group : groupFlags(Whole)) {
    if (llvm::is_contained({"-mcpu=v1", "-mcpu=v2", "-mcpu=v3", "-mcpu=v4"},
                           Group[0])) {
      Cpu = StringRef(Group[0]).split('=').second;
      Driver.push_back(("-mcpu=" + AnyCpu).str());
    } else if (Group.size() == 2 && Group[0] == "-mllvm" &&
               Group[1] != "-disable-llvm-optzns") {
      llvm::append_range(PassedOn, Group);
    } else {
      llvm::append_range(Driver, Group);
    }
  }
  Expected<ArrayRef<std::string>> Cc1 = expand(Driver);
  if (!Cc1)
    return Cc1.takeError();
  if (Cc1->empty())
    return Whole;
  std::vector<std::string> Command = *Cc1;
  auto Flag = llvm::find(Command, "-target-cpu");
  if (!Cpu.empty()) {
    if (Command.end() - Flag < 2 || Flag[1] != AnyCpu)
      return Whole;
    Flag[1] = Cpu;
  }
  llvm::append_range(Command, PassedOn);
  return Command;
}

/// The worker lacks the other targets, and so their options.
static bool declined(const ProcessResult &Worker) {
  return Worker.End == Ending::Exited && Worker.Code &&
         (Worker.Code == DeclinedExitCode ||
          StringRef(Worker.Stderr).contains("Unknown command line argument"));
}

Error FastCompiler::run(const Invocation &Step, const Limits &Limit,
                        Compilation &Result) {
  std::vector<std::string> Arguments = Step.Arguments;
  if (Step.IsDriver)
    if (Error E = withoutDriver(Step).moveInto(Arguments))
      return E;
  Limits Wider = Limit;
  Wider.StackBytes += StackMargin;
  bool Done = false;
  if (!T.Worker.empty()) {
    std::vector<std::string> Command{T.Worker, nameOf(Step.Program).str()};
    llvm::append_range(Command, llvm::drop_begin(Arguments));
    if (Error E =
            serverFor(T.Worker).run(Command, Wider).moveInto(Result.Process))
      return E;
    Done = !declined(Result.Process);
  }
  if (!Done)
    if (Error E = serverFor(Arguments[0])
                      .run(Arguments, Wider)
                      .moveInto(Result.Process))
      return E;
  Expected<std::string> Stacks =
      Result.succeeded() ? std::string() : takeFile(StacksFile);
  if (Stacks)
    Result.Stacks = readStacks(*Stacks);
  return Stacks.takeError();
}

template <typename Implementation, typename... Others>
static Expected<std::unique_ptr<Compiler>>
create(const Toolchain &T, StringRef Writable, Others... Arguments) {
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  auto Made =
      std::make_unique<Implementation>(T, std::move(*Scratch), Arguments...);
  if (Error E = Made->confine(Writable))
    return E;
  return Made;
}

Expected<std::unique_ptr<Compiler>> createStockCompiler(const Toolchain &T) {
  return create<StockCompiler>(T, "");
}

Expected<std::unique_ptr<Compiler>>
createPerturbedCompiler(const Toolchain &T) {
  return create<StockCompiler>(T, "", /*IsPerturbed=*/true);
}

Expected<std::unique_ptr<Compiler>> createFastCompiler(const Toolchain &T) {
  return createCoveredCompiler(T, "");
}

Expected<std::unique_ptr<Compiler>> createCoveredCompiler(const Toolchain &T,
                                                          StringRef MapPath) {
  if (std::string Library = resourcePath("preload.so");
      !llvm::sys::fs::exists(Library))
    return makeError("'" + Library +
                     "' is missing; build or install bpfhunt again");
  return create<FastCompiler>(T, MapPath, MapPath);
}

} // namespace bpfhunt
