#include "cli/FileVerdict.h"

#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "triage/Title.h"

namespace bpfhunt {

/// Takes in the oracles' reports on another way to compile a file. What tells
/// more counts: a failure, then a gap, then a pass.
static void mergeReports(std::vector<OracleReport> &Into,
                         ArrayRef<OracleReport> Others) {
  Into.resize(std::max(Into.size(), Others.size()),
              {.Skipped = Skip{.Applies = false}});
  for (auto [Kept, Other] : llvm::zip(Into, Others)) {
    bool Failed = Kept.Failed || Other.Failed;
    if (Kept.Name.empty() || std::pair(Other.hasGap(), Other.applies()) >
                                 std::pair(Kept.hasGap(), Kept.applies()))
      Kept = Other;
    Kept.Failed = Failed;
  }
}

void FileVerdict::merge(const Verdict &Other) {
  mergeReports(Result.Oracles, Other.Oracles);
  if (!Other.Against)
    return;
  Comparison &Whole =
      Result.Against ? *Result.Against : Result.Against.emplace();
  if (Whole.Kind == Change::Same || Other.Against->Kind == Change::Changed)
    Whole.Kind = Other.Against->Kind;
  for (auto [Into, From] : {std::pair(&Whole.Shared, &Other.Against->Shared),
                            {&Whole.Mended, &Other.Against->Mended}})
    llvm::copy_if(*From, std::back_inserter(*Into),
                  [Old = Verdict{*Into}](const Finding &F) {
                    return !Old.find(F.signature());
                  });
  llvm::append_range(Whole.Costs, Other.Against->Costs);
  for (auto [Into, From] : {std::pair(&Whole.Before, Other.Against->Before),
                            {&Whole.After, Other.Against->After}}) {
    Into->Instructions += From.Instructions;
    Into->StackBytes += From.StackBytes;
  }
}

static void printComparison(const Comparison &C, raw_ostream &Out) {
  static constexpr StringRef Sentences[] = {
      "the result is the same as the baseline's",
      "the result differs from the baseline's", "the baseline cannot read it",
      "the baseline's own result is not steady"};
  Out << "  " << Sentences[static_cast<size_t>(C.Kind)];
  if (C.Before.Instructions)
    Out << formatv(": {0} instructions and {1} bytes of stack, where the "
                   "baseline has {2} and {3}",
                   C.After.Instructions, C.After.StackBytes,
                   C.Before.Instructions, C.Before.StackBytes);
  Out << "\n";
  for (const VerifierCost &Cost : C.Costs)
    Out << formatv("  {0}: the verifier processes {1} instructions, from {2}",
                   Cost.Program, Cost.After, Cost.Before)
        << (Cost.isJump() ? formatv(": a jump to {0:f1} times as many\n",
                                    double(Cost.After) / double(Cost.Before))
                                .str()
                          : "\n");
  for (auto [Heading, Findings] :
       {std::pair("mended", &C.Mended),
        {"not reported, since the baseline fails too", &C.Shared}})
    for (const Finding &F : *Findings)
      Out << "  " << Heading << ": " << nameOf(F.Kind) << ": " << F.signature()
          << "\n";
}

static llvm::json::Object keysOf(const Comparison &C) {
  auto List = [](ArrayRef<Finding> Findings) {
    return llvm::json::Array(
        llvm::map_range(Findings, [](const Finding &F) -> llvm::json::Value {
          return llvm::json::Object{{"kind", nameOf(F.Kind)},
                                    {"signature", jsonText(F.signature())},
                                    {"detail", jsonText(F.Detail)}};
        }));
  };
  llvm::json::Array Programs;
  for (const VerifierCost &Cost : C.Costs)
    Programs.push_back(llvm::json::Object{{"name", jsonText(Cost.Program)},
                                          {"processed_before", Cost.Before},
                                          {"processed_after", Cost.After},
                                          {"jump", Cost.isJump()}});
  return llvm::json::Object{{"change", nameOf(C.Kind)},
                            {"programs", std::move(Programs)},
                            {"mended", List(C.Mended)},
                            {"shared", List(C.Shared)},
                            {"instructions_before", C.Before.Instructions},
                            {"instructions_after", C.After.Instructions},
                            {"stack_bytes_before", C.Before.StackBytes},
                            {"stack_bytes_after", C.After.StackBytes}};
}

/// "checked: compile, object; skipped: calls (the reason)".
static std::string describeCoverage(const Verdict &V) {
  std::vector<std::string> Checked, Skipped, Idle;
  for (const OracleReport &R : V.Oracles)
    if (R.hasGap())
      Skipped.push_back(R.Name + " (" + oneLine(R.Skipped->describe()) + ")");
    else
      (R.applies() ? Checked : Idle).push_back(R.Name);
  std::vector<std::string> Parts;
  for (auto [Heading, Names] : {std::pair("checked: ", Checked),
                                {"skipped: ", Skipped},
                                {"nothing to check: ", Idle}})
    if (!Names.empty())
      Parts.push_back(Heading + llvm::join(Names, ", "));
  return llvm::join(Parts, "; ");
}

/// How much of the code ran, and what was left.
static void printRunCoverage(const RunCoverage &C, raw_ostream &Out) {
  Out << formatv("  ran {0} of {1} in {2} of {3}, on {4}\n", C.BlocksRun,
                 plural(C.Blocks, "block"), C.FunctionsJudged,
                 plural(C.Functions, "function"), plural(C.Inputs, "input"));
  for (const auto &[Reason, Names] : C.Unjudged)
    Out << "  not judged in full, since " << Reason << ": "
        << oneLine(llvm::join(Names, ", ")) << "\n";
}

static llvm::json::Object keysOf(const RunCoverage &C) {
  llvm::json::Object Unjudged;
  for (const auto &[Reason, Names] : C.Unjudged)
    Unjudged[Reason] = Names;
  return llvm::json::Object{
      {"functions", C.Functions}, {"functions_judged", C.FunctionsJudged},
      {"blocks", C.Blocks},       {"blocks_run", C.BlocksRun},
      {"inputs", C.Inputs},       {"unjudged", std::move(Unjudged)}};
}

void FileVerdict::printText(bool WithCauses, raw_ostream &Out) const {
  const Verdict &V = Result;
  if (V.Findings.empty())
    Out << File << ": " << nameOf(V.outcome())
        << (V.Refusal ? ": " + V.Reason : "") << "\n";
  for (const auto &[Index, F] : llvm::enumerate(V.Findings)) {
    Out << File << ": " << nameOf(F.Kind) << ": " << F.signature() << "\n  "
        << F.Detail << "\n";
    Out << "  title: " << titleOf(F) << "\n";
    if (HasSeveralWays)
      Out << "  run: " << printPipeline(Ways[Index].Input.Pipeline) << "\n";
    if (Ways[Index].State)
      Out << "  status: " << nameOf(*Ways[Index].State) << "\n";
    if (WithCauses)
      Out << "  cause: " << F.Cause << "\n";
    if (!F.Origin.empty())
      Out << "  first pass whose output differs: " << F.Origin << "\n";
  }
  if (Kernel)
    for (StringRef Line : Kernel->describe())
      Out << "  Linux " << Kernel->Release << ": " << Line << "\n";
  for (StringRef Why : Unfollowed)
    Out << "  not followed: " << oneLine(Why) << "\n";
  if (V.Against)
    printComparison(*V.Against, Out);
  if (V.outcome() != Outcome::Ok)
    return;
  Out << "  " << describeCoverage(V) << "\n";
  for (const OracleReport &R : V.Oracles)
    if (R.Coverage)
      printRunCoverage(*R.Coverage, Out);
}

void FileVerdict::printJson(bool WithCauses, raw_ostream &Stream) const {
  const Verdict &V = Result;
  llvm::json::OStream Out(Stream);
  Out.object([&] {
    Out.attribute("file", jsonText(File));
    Out.attribute("verdict", nameOf(V.outcome()));
    if (V.Findings.empty() && V.Refusal)
      Out.attribute("reason", jsonText(V.Reason));
    Out.attributeArray("findings", [&] {
      for (const auto &[Index, F] : llvm::enumerate(V.Findings))
        Out.object([&] {
          Out.attribute("kind", nameOf(F.Kind));
          Out.attribute("signature", jsonText(F.signature()));
          Out.attribute("title", jsonText(titleOf(F)));
          Out.attribute("detail", jsonText(F.Detail));
          if (!F.Input.empty())
            Out.attribute("input", F.Input);
          if (HasSeveralWays)
            Out.attribute("run",
                          jsonText(printPipeline(Ways[Index].Input.Pipeline)));
          if (Ways[Index].State)
            Out.attribute("status", nameOf(*Ways[Index].State));
          if (WithCauses)
            Out.attribute("cause", jsonText(F.Cause));
          if (V.Against)
            Out.attribute("regression", F.IsRegression);
          if (V.Against && WithCauses)
            Out.attribute("origin", jsonText(F.Origin));
        });
    });
    Out.attributeObject("oracles", [&] {
      for (const OracleReport &R : V.Oracles)
        Out.attributeObject(R.Name, [&] {
          Out.attribute("result", R.result());
          Out.attribute("reason",
                        R.Skipped ? jsonText(R.Skipped->describe()) : "");
          Out.attribute("applies", R.applies());
          if (R.Coverage)
            Out.attribute("coverage", keysOf(*R.Coverage));
        });
    });
    if (!Unfollowed.empty())
      Out.attribute("unfollowed",
                    llvm::json::Array(llvm::map_range(Unfollowed, jsonText)));
    if (V.Against)
      Out.attribute("against", keysOf(*V.Against));
    if (Kernel)
      Out.attribute("kernel", *Kernel);
  });
  Stream << "\n";
}

} // namespace bpfhunt
