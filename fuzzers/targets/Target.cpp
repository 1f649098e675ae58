#include "fuzzers/targets/Target.h"
#include "fuzzers/campaign/OracleShares.h"
#include "fuzzers/corpus/Corpus.h"
#include "fuzzers/coverage/Feedback.h"

#include "fuzzers/hits/Confirm.h"
#include "fuzzers/hits/Known.h"
#include "harness/toolchain/Probes.h"

namespace bpfhunt {

/// In how many compiles a breakpoint shows. More lets libFuzzer find smaller
/// inputs for a block, and costs a trap each.
static constexpr uint8_t BreakpointRepeats = 8;

[[gnu::used, gnu::retain, gnu::section("__libfuzzer_extra_counters")]] alignas(
    8) static uint8_t Counters[SignalCount];

static const llvm::ExitOnError Must("bpfhunt: ", /*DefaultErrorExitCode=*/2);

namespace {
class Target {
public:
  Target();
  int test(StringRef Entry);

  TargetSettings Settings;

private:
  void stopIfNew(const Case &C, const Verdict &V);

  std::unique_ptr<Feedback> Seen;
  std::unique_ptr<Judge> J;
  std::vector<std::string> Oracles;
  std::set<std::string> Known;
};
} // namespace

static std::vector<std::string> listIn(const char *Variable, char Separator) {
  SmallVector<StringRef> Parts;
  StringRef(std::getenv(Variable)).split(Parts, Separator, -1, false);
  return {Parts.begin(), Parts.end()};
}

Target::Target() {
  StringRef Name = std::getenv("BPFHUNT_TOOLCHAIN");
  Toolchain T = Must(findToolchain(Name.empty() ? "builtin" : Name));
  Settings.Supported = Must(probeAll(T));
  Settings.Families = Must(
      selectFamilies(listIn("BPFHUNT_GENERATORS", ','), Settings.Supported));
  Oracles = listIn("BPFHUNT_ORACLES", ',');
  Must(checkOracleNames(Oracles));
  if (Settings.Families.size() > 1)
    std::erase_if(Settings.Families,
                  [](const Family *F) { return F->IsOpaque; });

  std::unique_ptr<Judge> Plain = Must(Judge::create(T));
  for (StringRef Path : listIn("BPFHUNT_KNOWN", ':'))
    for (KnownCases All = Must(loadKnown(Path.str()));
         const KnownCase &K : All.Cases)
      for (const Finding &F :
           Must(Plain->judge(K.Input, {.CpuSeconds = SearchSeconds})).Findings)
        Known.insert(F.signature());

  Seen = Must(Feedback::create(Must(locateBlocks(T))));
  J = Must(Judge::create(Must(Seen->createCompiler(T))));
}

void Target::stopIfNew(const Case &C, const Verdict &V) {
  for (const Finding &F : V.Findings) {
    if (Known.count(F.signature()) || !Must(confirmHit(*J, {F, C})))
      continue;
    llvm::errs() << C.text() << "\nbpfhunt: " << nameOf(F.Kind) << ": "
                 << F.signature() << "\n  " << F.Detail << "\n";
    std::abort();
  }
}

int Target::test(StringRef Entry) {
  constexpr int Unwanted = -1;
  std::optional<Candidate> C =
      llvm::expectedToOptional(decodeEntry(Entry, Settings.Supported))
          .value_or(std::nullopt);
  if (!C || Entry.empty())
    return Unwanted;
  Seen->start();
  Case Asking = withOracles(*C, Oracles);
  Verdict V = Must(J->judge(Asking, searchOptions(*J, Asking, C->From)));
  for (Signal Shown : Seen->stop(Feedback::Sightings / BreakpointRepeats))
    Counters[Shown] = 1;
  // The mutants of a case that does not compile would not either.
  bool Compiled =
      V.Findings.empty() ? !V.Refusal : !isCompileFailure(V.Findings[0].Kind);

  stopIfNew(Asking, V);
  return Compiled ? 0 : Unwanted;
}

static Target &theTarget() {
  static Target Only;
  return Only;
}

const TargetSettings &targetSettings() { return theTarget().Settings; }

int testEntry(StringRef Entry) { return theTarget().test(Entry); }

size_t giveEntry(StringRef Entry, uint8_t *Data, size_t MaxSize) {
  return Entry.size() > MaxSize ? 0 : llvm::copy(Entry, Data) - Data;
}

} // namespace bpfhunt
