#include "fuzzers/targets/Target.h"
#include "fuzzers/campaign/OracleShares.h"
#include "fuzzers/corpus/Corpus.h"
#include "fuzzers/coverage/Feedback.h"
#include "fuzzers/guided/TargetReport.h"
#include "fuzzers/hits/Confirm.h"
#include "fuzzers/hits/Known.h"
#include "harness/toolchain/Probes.h"
#include "harness/toolchain/preload/CoverageMap.h"
#include "harness/toolchain/preload/Protocol.h"
#include "llvm/Support/Errno.h"
#include <sys/socket.h>

namespace bpfhunt {

/// In how many compiles a breakpoint shows. More lets libFuzzer find smaller
/// inputs for a block, and costs a trap each.
static constexpr uint8_t BreakpointRepeats = 8;

[[gnu::used, gnu::retain, gnu::section("__libfuzzer_extra_counters")]] alignas(
    8) static uint8_t Counters[CodeCounters + OutputCounters];

static const llvm::ExitOnError Must("bpfhunt: ", /*DefaultErrorExitCode=*/2);

namespace {
class Target {
public:
  Target();
  int test(StringRef Entry);

  TargetSettings Settings;

private:
  void tellCampaign(StringRef Entry, const Candidate &C, Verdict V);
  void stopIfNew(const Case &C, const Verdict &V);

  std::unique_ptr<Feedback> Seen;
  std::unique_ptr<Judge> J;
  std::vector<std::string> Oracles;
  std::set<std::string> Known;
  std::vector<bool> Told;
  double ToldSeconds = 0;
  uint64_t ToldCompiles = 0;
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
  // Csmith's choices are only a seed, so no mutant is near its parent.
  if (Settings.Families.size() > 1)
    std::erase_if(Settings.Families,
                  [](const Family *F) { return F->Name == "csmith"; });

  std::unique_ptr<Judge> Plain = Must(Judge::create(T));
  for (StringRef Path : listIn("BPFHUNT_KNOWN", ':'))
    for (KnownCases All = Must(loadKnown(Path.str()));
         const KnownCase &K : All.Cases)
      for (const Finding &F :
           Must(Plain->judge(K.Input, {.CpuSeconds = SearchSeconds})).Findings)
        Known.insert(F.signature());

  Seen = Must(Feedback::create(T, BreakpointRepeats));
  J = Must(Judge::create(Must(Seen->createCompiler())));
  Told.resize(Seen->blocks().Addresses.size());
}

void Target::tellCampaign(StringRef Entry, const Candidate &C, Verdict V) {
  TargetReport B{V.Findings.empty() ? "" : Entry.str(),
                 C.From ? C.From->Name.str() : "",
                 {C.Made.Features.begin(), C.Made.Features.end()},
                 std::move(V)};
  B.CpuSeconds = totalCpuSeconds() - ToldSeconds;
  ToldSeconds += B.CpuSeconds;
  B.Compiles = J->compiles() - std::exchange(ToldCompiles, J->compiles());
  for (size_t Block = 0; Block < Told.size(); ++Block)
    if (Counters[Block] && !Told[Block]) {
      Told[Block] = true;
      B.NewBlocks.push_back(Block);
    }
  std::string Message = B.encode();
  char Go;
  // It ends when the campaign hangs up.
  if (llvm::sys::RetryAfterSignal(-1, send, ServerSocket, Message.data(),
                                  Message.size(), MSG_NOSIGNAL) < 0 ||
      llvm::sys::RetryAfterSignal(-1, recv, ServerSocket, &Go, 1, 0) != 1) {
    J.reset();
    Seen.reset();
    std::_Exit(0);
  }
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
  Seen->clear();
  Case Asking = withOracles(*C, Oracles);
  Verdict V = Must(J->judge(Asking, {.CpuSeconds = SearchSeconds,
                                     .TrustsCalls = C->From != nullptr,
                                     .IsBrief = true}));
  llvm::copy(Seen->code(), Counters);
  llvm::copy(Seen->output(), Counters + CodeCounters);
  // The mutants of a case that does not compile would not either.
  bool Compiled =
      V.Findings.empty() ? !V.Refusal : !isCompileFailure(V.Findings[0].Kind);
  if (std::getenv(SupervisedVariable))
    tellCampaign(Entry, *C, std::move(V));
  else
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
