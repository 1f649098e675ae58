#include "reducers/reduce/Reduce.h"
#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "cli/Workers.h"
#include "fuzzers/hits/Confirm.h"
#include "fuzzers/store/Store.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"
#include "harness/support/Stopwatch.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Interrupt.h"
#include "reducers/reduce/OtherReducers.h"
#include "reducers/reduce/Scripted.h"
#include "triage/Identity.h"
#include "triage/baseline/BaselineJudge.h"
#include "triage/baseline/Origin.h"
#include "triage/blame/Blame.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

class Reduce : public Subcommand {
public:
  void declare(Options &O) override {
    Input.declare(O);
    O.baseline(Input.BaselineName);
    O.text("--test", "SCRIPT", Script,
           "Use this C-Reduce interestingness script, on any text file");
    O.flag("--cvise", Settings.UsesCvise, "Let C-Vise go over the result too");
    O.jobs(Jobs);
    O.text("-o,--output", "OUT", Output,
           "The file to write (default: NAME.reduced.EXT, here)");
  }
  Expected<int> run() override;

private:
  Error startOutput(StringRef Extension, StringRef Text);
  void show(const SearchProgress &Now);
  Expected<int> finish(Expected<std::string> Text);
  Expected<int> runScripted();
  Error keepOthers(Judge &J, const Reduced &Main, ArrayRef<Hit> Others) const;

  FailingFile Input;
  std::string Script, Output;
  std::optional<uint64_t> Jobs;
  ReduceOptions Settings;
  size_t FirstBytes = 0, Bytes = 0;
  bool Saved = false;
  Stopwatch SinceLine;
};

} // namespace

/// Plain lines of progress come no more often than this.
static constexpr double LineSeconds = 2;

Error Reduce::startOutput(StringRef Extension, StringRef Text) {
  if (Output.empty())
    Output = Input.stem() + ".reduced" + Extension.str();
  if (fs::equivalent(Output, Input.Path) ||
      fs::equivalent(path::parent_path(absolutePath(Output)), Input.Path))
    return makeError("'" + Output +
                     "' is the input or a part of it, which is " +
                     "never overwritten; give another -o");
  if (fs::equivalent(Output, Script) || Output == "-" ||
      (fs::exists(Output) && !fs::is_regular_file(Output)))
    return makeError("'" + Output +
                     "' is not a file to write over; give another -o");
  if (llvm::SmallString<128> Target;
      fs::is_symlink_file(Output) && !fs::real_path(Output, Target))
    Output = Target.str();
  if (!fs::can_write(path::parent_path(absolutePath(Output))))
    return makeError("cannot write '" + Output + "'; give another -o");
  // An earlier result stays until there is something to put in its place.
  FirstBytes = Bytes = Text.size();
  return Error::success();
}

void Reduce::show(const SearchProgress &Now) {
  if (Now.Improved) {
    std::string Text = Script.empty() ? Now.Best.text() : Now.Best.Source;
    Bytes = Text.size();
    // The last write reports a folder that has become unwritable.
    consumeError(replaceFile(Output, Text));
    Saved = true;
  }
  bool Live = llvm::errs().is_displayed();
  if (!Live && SinceLine.seconds() < LineSeconds)
    return;
  SinceLine = {};
  llvm::errs() << formatv("{0}{1} bytes after {2}: {3}{4}", Live ? "\r" : "",
                          Bytes, plural(Now.Tests, "test"), Now.PassName,
                          Live ? "\033[K" : "\n");
}

Expected<int> Reduce::finish(Expected<std::string> Text) {
  if (llvm::errs().is_displayed())
    llvm::errs() << "\r\033[K";
  if (!Text && interrupted()) {
    consumeError(Text.takeError());
    if (Saved)
      llvm::outs() << formatv(
          "Interrupted; the best so far, {0} bytes, is in {1}\n", Bytes,
          Output);
    else
      llvm::outs() << "Interrupted before any gain\n";
    return Done;
  }
  if (!Text)
    return Text.takeError();
  if (Error E = replaceFile(Output, *Text))
    return E;
  llvm::outs() << formatv("{0} bytes, from {1}: {2}\n", Text->size(),
                          FirstBytes, Output);
  return Done;
}

Expected<int> Reduce::runScripted() {
  if (Settings.UsesCvise || !Input.Flags->empty() || !Input.Wanted.empty() ||
      !Input.BaselineName.empty())
    return makeError("with --test the script alone decides, so --cvise, "
                     "--expect, --against and compiler flags do not apply");
  if (uint64_t Size; !fs::file_size(Input.Path, Size) && Size > MaxCaseBytes)
    return makeError(
        formatv("{0}: the limit is {1} MiB", Input.Path, MaxCaseBytes >> 20));
  Toolchain Named;
  if (!Input.ToolchainName.empty())
    if (Error E = findToolchain(Input.ToolchainName).moveInto(Named))
      return E;
  Expected<std::string> Text = readFile(Input.Path);
  if (!Text)
    return Text.takeError();
  if (Error E = startOutput(path::extension(Input.Path), *Text))
    return E;
  return finish(reduceWithScript(
      Script, path::parent_path(Named.IsScript ? Named.Clang : Named.RealClang),
      path::filename(Input.Path), *Text, jobsOf(Jobs), Settings));
}

Error Reduce::keepOthers(Judge &J, const Reduced &Main,
                         ArrayRef<Hit> Others) const {
  constexpr double Seconds = 5;
  if (Others.empty())
    return Error::success();
  std::vector<Finding> Kept{Main.Shown};
  if (Error E = blameInParts(J, Main.Best, Main.Shown, Kept[0].Blamed)
                    .moveInto(Kept[0].Cause))
    return E;
  if (Error E = originOf(J, Main.Best).moveInto(Kept[0].Origin))
    return E;
  for (const Hit &Other : Others) {
    Expected<ReducedHit> Small = reduceHit(J, Other, {{}, Seconds}, [](Hit) {});
    if (!Small)
      return Small.takeError();
    std::optional<StoredFinding> &Record = Small->Record;
    if (!Record || llvm::any_of(Kept, [&](const Finding &F) {
          return isSameDefect(F, Record->What, Shared::Build);
        }))
      continue;
    Kept.push_back(Record->What);
    Expected<Store> Findings = Store::open(Output + ".others");
    if (!Findings)
      return Findings.takeError();
    llvm::outs() << "Another defect: " << oneLine(Record->title()) << "\n  "
                 << Findings->folderOf(Findings->nameFor(*Record)) << "\n";
    if (Error E = Findings->add(std::move(*Record)).takeError())
      return E;
  }
  return Error::success();
}

Expected<int> Reduce::run() {
  Settings.Thorough = true;
  Settings.OnProgress = [this](const SearchProgress &Now) { show(Now); };
  if (!Script.empty())
    return runScripted();
  if (Settings.UsesCvise)
    if (Error E = findCvise().takeError())
      return E;

  std::vector<std::unique_ptr<Judge>> Owned(1);
  if (Error E = createBpfJudge(Input.ToolchainName, Input.BaselineName)
                    .moveInto(Owned[0]))
    return E;
  Judge &J = *Owned[0];
  std::vector<Judge *> Judges;
  if (Error E = judgesLike(J, jobsOf(Jobs), Owned).moveInto(Judges))
    return E;

  Expected<Reproduction> R = Input.reproduceOn(J);
  if (!R)
    return R.takeError();
  if (R->Result.Findings.empty())
    return Input.explainPassing(J, R->Result);
  const Finding &F = R->Result.Findings.front();
  // Of a folder or a database, one file is reduced.
  std::string Named = Input.Path;
  if (fs::is_directory(Input.Path)
          ? !fs::exists(joinPath(Input.Path, FindingFile))
          : extensionOfPath(Input.Path) == ".json")
    Input.Path = R->Input.FileName;
  if (fs::equivalent(Output, Named))
    return makeError(
        "'" + Output +
        "' is the input, which is never overwritten; give another -o");
  if (Error E =
          startOutput(isCxx(Input.Path) ? ".cpp" : extensionOf(R->Input.Lang),
                      R->Input.text()))
    return E;
  llvm::errs() << "Holding " << nameOf(F.Kind) << ": " << F.signature() << "\n";

  std::vector<Hit> Others;
  Settings.OnOtherFinding = [&](const Case &C, const Finding &Other) {
    Others.push_back({Other, C});
  };
  Expected<Reduced> Small = reduceCase(R->Input, F, Judges, Settings);
  if (!Small)
    return finish(Small.takeError());
  if (Error E = finish(Small->Best.text()).takeError())
    return E;
  llvm::outs() << "  " << Small->Shown.Detail << "\n";
  if (!Small->Restriction.empty())
    llvm::outs() << "  Only unused code was removed, since the host cannot "
                    "vouch for other edits: "
                 << Small->Restriction << "\n";
  if (Error E = keepOthers(J, *Small, Others))
    return interrupted() ? finish(std::move(E)) : std::move(E);
  return Done;
}

std::unique_ptr<Subcommand> createReduce() {
  return std::make_unique<Reduce>();
}

} // namespace bpfhunt
