#include "cli/Duration.h"
#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "fuzzers/campaign/ChangeSeeker.h"
#include "fuzzers/campaign/Resume.h"
#include "fuzzers/campaign/SeededSource.h"
#include "fuzzers/corpus/Corpus.h"
#include "fuzzers/corpus/CorpusSource.h"
#include "fuzzers/guided/GuidedSource.h"
#include "fuzzers/hits/Assessment.h"
#include "fuzzers/hits/Exhibit.h"
#include "fuzzers/report/Terminal.h"
#include "harness/judge/SelfTest.h"
#include "harness/support/Files.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"
#include "harness/toolchain/process/Interrupt.h"

#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/FileSystem.h"

namespace bpfhunt {

namespace {

class Run : public Subcommand {
public:
  void declare(Options &O) override {
    O.toolchain(ToolchainName);
    O.baseline(BaselineName);
    O.text("--time", "TIME", Time,
           "How long to run: 90s, 10min, 1h30m, 8:00:00 (default: 60s)");
    O.number("--cases", Cases,
             "Judge the first N cases of the seed, however long it takes");
    O.number("--seed", Request.Seed,
             "Chooses the cases (default: random, or that of the run in DIR)");
    O.jobs(Jobs);
    O.generators(Generators);
    O.oracles(Plan.Oracles);
    O.known(KnownPaths);
    O.flag("--guided", Guided,
           "Search by coverage, as --time does without --against, and keep a "
           "corpus (default toolchain: builtin)");
    O.flag("--unguided", Unguided,
           "Take the seed's cases as they come: prefer no rare feature, and "
           "mutate nothing by coverage");
    O.text("--corpus", "DIR", Corpus,
           "Cases to replay first; with --guided, the corpus that it keeps "
           "(default: corpus in the run's folder)");
    O.text("--shard", "I/N", Shard, "Take every Nth case, from case I");
    O.kernel();
    O.flag("--no-history", NoHistory,
           "Do not try the findings on the other installed releases");
    O.flag("--exit-zero", ExitZero,
           "Exit with 0 even if there are new findings");
    O.text("-o,--output", "DIR", Folder,
           "Where findings are kept; a run that it holds is resumed");
    O.required();
  }
  Expected<int> run() override;

private:
  Error readOptions();
  Error prepareToolchain();
  Expected<std::unique_ptr<CaseSource>> createSource() const;
  Error search(Store &Findings);
  Error exhibit(Store &Findings);

  std::string ToolchainName, BaselineName, Time, Shard, Folder, Corpus;
  std::vector<std::string> Replayed;
  std::vector<std::string> Generators, KnownPaths;
  std::optional<uint64_t> Cases, Jobs;
  bool ExitZero = false, Guided = false, Unguided = false, NoHistory = false;
  KnownCases Known;
  RunRequest Request;
  CampaignPlan Plan;
};

} // namespace

static constexpr double DefaultSeconds = 60;
static constexpr uint64_t MaxShards = 100000;

Error Run::readOptions() {
  if (Cases && !Time.empty())
    return makeError("give --time or --cases, not both");
  if (Guided && Unguided)
    return makeError("give --guided or --unguided, not both");
  if (Guided && Corpus.empty())
    Corpus = joinPath(Folder, "corpus");
  if (Guided && ToolchainName.empty())
    ToolchainName = "builtin";
  if (Guided && llvm::sys::fs::is_regular_file(Corpus))
    return makeError("--corpus: '" + Corpus +
                     "' is a file, and --guided keeps its cases in a folder");
  if (!Corpus.empty())
    if (Error E = listCorpus(Corpus, /*MayBeNew=*/Guided).moveInto(Replayed))
      return E;
  if (!Cases && (Guided || Replayed.empty()))
    Plan.Seconds = DefaultSeconds;
  if (!Time.empty())
    if (Error E = parseDuration(Time).moveInto(Plan.Seconds))
      return E;
  auto [Index, Count] = StringRef(Shard).split('/');
  if (!Shard.empty() &&
      (Index.getAsInteger(10, Request.Shard) ||
       Count.getAsInteger(10, Request.Shards) ||
       Request.Shard >= Request.Shards || Request.Shards > MaxShards))
    return makeError("--shard: '" + Shard +
                     "' is not I/N, with I from 0 to N-1 and N at most " +
                     Twine(MaxShards));
  // Shards divide the cases of one seed between them.
  if (!Shard.empty() && Cases && !Request.Seed)
    Request.Seed = 0;
  Plan.Jobs = jobsOf(Jobs);
  return loadKnown(KnownPaths).moveInto(Known);
}

Error Run::prepareToolchain() {
  std::unique_ptr<Judge> J;
  if (Error E = createBpfJudge(ToolchainName, BaselineName, /*Identifies=*/true)
                    .moveInto(J))
    return E;
  for (Judge *One : {J.get(), J->baseline()}) {
    if (!One)
      continue;
    Toolchain &T = One == J.get() ? Request.Tools : Request.Baseline.emplace();
    T = One->toolchain();
    if (Error E = selfTest(*One))
      return E;
    Expected<Capabilities> Found = probeAll(One->compiler());
    if (!Found)
      return Found.takeError();
    // A patch may break the very sample that a capability is probed with.
    if (T.Release <= Request.Tools.Release)
      Request.Supported.add(*Found);
  }
  Plan.Supported = Request.Supported;
  return selectFamilies(Generators, Request.Supported)
      .moveInto(Request.Families);
}

Expected<std::unique_ptr<CaseSource>> Run::createSource() const {
  std::unique_ptr<CaseSource> Source;
  if (Cases || Plan.Seconds)
    Source = std::make_unique<SeededSource>(
        Plan.Record, Request.Families, Request.Supported,
        Guided ? std::nullopt : Cases, /*SeeksRare=*/!Unguided);
  if (Plan.Seconds && Request.Baseline)
    Source = std::make_unique<ChangeSeeker>(
        std::move(Source), Plan.Record, Request.Families, Request.Supported);
  if (!Replayed.empty())
    Source = std::make_unique<CorpusSource>(
        Replayed, Plan.Record, Request.Supported, std::move(Source));
  // With a baseline, the cases that differ are a better guide.
  if (!Guided && (Unguided || !Plan.Seconds || Request.Baseline))
    return Source;
  Expected<BlockTable> Blocks = locateBlocks(Request.Tools);
  if (!Blocks)
    return Blocks.takeError();
  if (!Guided && !Blocks->givesFeedback())
    return Source;
  return std::make_unique<GuidedSource>(
      std::move(Source), Plan.Record,
      GuidedPlan{std::move(*Blocks), Request.Families, Request.Supported,
                 Guided ? Corpus : "", Cases});
}

Error Run::search(Store &Findings) {
  if (Error E = recordFor(Request, Findings).moveInto(Plan.Record))
    return E;
  if (Error E = Findings.carryUnreadable(Known.Unreadable))
    return E;
  Plan.Known = std::move(Known.Cases);
  const RunRecord &Record = Plan.Record;
  llvm::errs() << formatv(
      "{0}; seed {1}{2}; {3}; {4}\n", Record.describeBuilds(), Record.Seed,
      Record.NextCase ? ", resumed at case " + std::to_string(Record.NextCase)
                      : "",
      plural(Plan.Jobs, "job"), llvm::join(Record.Generators, ", "));
  Expected<std::unique_ptr<CaseSource>> Source = createSource();
  if (!Source)
    return Source.takeError();
  TerminalObserver Watcher;
  return Campaign(std::move(Plan), **Source, Findings, Watcher).run();
}

Error Run::exhibit(Store &Findings) {
  Error Result = exhibitObjects(Findings, Request.Tools);
  if (!Result)
    Result = assessFindings(
        Findings, {Request.Tools, Request.Baseline, jobsOf(Jobs), !NoHistory},
        printAssessing);
  // The findings are whole without their exhibits.
  if (interrupted())
    consumeError(std::exchange(Result, Error::success()));
  return Result;
}

Expected<int> Run::run() {
  if (Error E = readOptions())
    return E;
  if (Error E = prepareToolchain())
    return E;
  Expected<Store> Findings = Store::open(Folder);
  if (!Findings)
    return Findings.takeError();
  if (Error E = search(*Findings))
    return E;
  Error Exhibited = exhibit(*Findings);

  printFindings(*Findings, llvm::outs());
  if (Exhibited)
    return Exhibited;
  if (interrupted())
    llvm::outs() << "Interrupted; the same command resumes.\n";
  else if (Tally Total = Findings->summary().total();
           !Replayed.empty() &&
           Total.Cases == Total.Verdicts[nameOf(Outcome::Invalid).str()] &&
           Request.Shards == 1 && Cases != 0)
    return makeError("nothing was judged, since '" + Corpus +
                     "' holds no valid case");
  return Findings->needsAttention() && !ExitZero ? FoundSomething : Done;
}

std::unique_ptr<Subcommand> createRun() { return std::make_unique<Run>(); }

} // namespace bpfhunt
