#include "fuzzers/store/Merge.h"
#include "cli/Subcommands.h"
#include "fuzzers/report/Terminal.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

namespace {

class Merge : public Subcommand {
public:
  void declare(Options &O) override {
    O.operands("DIR", Folders, "The folders of runs or shards");
    O.flag("--exit-code", AsRun,
           "Exit as 'run' would: with 1 on a new finding, and with 2 if a "
           "shard is missing or judged nothing");
    O.flag("--news", OnlyNews, "List no finding that is known already");
    O.text("-o,--output", "OUT", Output, "The folder that they are added to");
    O.required();
  }
  Expected<int> run() override;
  bool stopsInGoodOrder() const override { return false; }

private:
  std::vector<std::string> Folders;
  std::string Output;
  bool AsRun = false, OnlyNews = false;
};

} // namespace

Expected<int> Merge::run() {
  // A shard that never started must not cost the night's other results.
  std::vector<std::string> Present, Absent;
  for (const std::string &Folder : Folders)
    (isRunFolder(Folder) ? Present : Absent).push_back(Folder);
  if (Present.empty())
    return readRunFolder(Absent.front()).takeError();
  Expected<Store> Out = Store::open(Output);
  if (!Out)
    return Out.takeError();
  if (Error E = mergeRuns(Present, *Out))
    return E;
  (OnlyNews ? printNews : printFindings)(*Out, llvm::outs());
  llvm::outs().flush();

  for (StringRef Folder : Absent)
    llvm::errs() << "bpfhunt: warning: '" << Folder << "' holds no run\n";
  for (const RunRecord &Run : Out->summary().Runs)
    if (!Run.Finished)
      llvm::errs() << formatv(
          "bpfhunt: warning: shard {0}/{1} did not finish\n", Run.Shard,
          Run.Shards);
  bool IsBroken = !Out->summary().hasWholeHistory();
  if (!Out->summary().hasWholeHistory())
    llvm::errs()
        << "bpfhunt: warning: no shard has replayed all of the known cases\n";
  for (const RunRecord &Run : Out->summary().Runs)
    if (!Run.hasJudged()) {
      llvm::errs() << formatv(
          "bpfhunt: warning: shard {0}/{1} judged nothing\n", Run.Shard,
          Run.Shards);
      IsBroken = true;
    }
  std::vector<std::string> Missing = Out->summary().missingShards();
  if (!Missing.empty())
    llvm::errs() << "bpfhunt: warning: missing shards: "
                 << llvm::join(Missing, ", ") << "\n";
  if (!AsRun)
    return Done;
  return IsBroken || !Missing.empty() ? BadUsage
         : Out->needsAttention()      ? FoundSomething
                                      : Done;
}

std::unique_ptr<Subcommand> createMerge() { return std::make_unique<Merge>(); }

} // namespace bpfhunt
