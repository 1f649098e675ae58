#include "cli/FailingFile.h"
#include "cli/Subcommands.h"
#include "fuzzers/store/Exhibits.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "harness/toolchain/process/Interrupt.h"

#include "triage/bisect/DefaultCpu.h"
#include "triage/bisect/Locate.h"
#include "triage/bisect/Rejection.h"
#include "triage/blame/Blame.h"

namespace bpfhunt {

namespace {

class Bisect : public Subcommand {
public:
  void declare(Options &O) override {
    Input.declare(O);
    O.baseline(Input.BaselineName);
    O.flag("--json", Json, "Print JSON");
    O.flag("--git", ForGit,
           "Judge only --toolchain, and exit as 'git bisect run' expects");
    O.flag("--find-fix", FindsFix,
           "With --git, look for the commit that fixed it");
  }
  Expected<int> run() override;

private:
  Expected<int> answerGit();
  Error describe(Judge &J, const Reproduction &R, ReleaseMatrix &Matrix);

  FailingFile Input;
  bool Json = false, ForGit = false, FindsFix = false;
};

/// What `git bisect run` makes of an exit code.
enum GitAnswer { Old = 0, New = 1, Untestable = 125, Abort = 255 };

} // namespace

Expected<int> Bisect::answerGit() {
  auto Say = [](GitAnswer Answer, const Twine &Why) {
    llvm::errs() << "bpfhunt: " << Why << "\n";
    return interrupted() ? Abort : Answer;
  };
  // A commit that does not build is skipped; a file that cannot be read would
  // have every commit skipped.
  Expected<std::unique_ptr<Judge>> J =
      createBpfJudge(Input.ToolchainName, Input.BaselineName);
  if (!J)
    return Say(Untestable, toString(J.takeError()));
  Expected<Reproduction> R =
      reproduce(**J, Input.Path,
                {*Input.Flags, "", /*TryOtherFlags=*/false, Input.Oracles});
  if (!R)
    return Say(Abort, toString(R.takeError()));

  const Verdict &V = R->Result;
  for (const Finding &F : V.Findings)
    if (matches(F, Input.Wanted))
      return Say(FindsFix ? Old : New, "bad: " + F.signature());
  // A commit is good only if the case was judged.
  if (std::string Gap = V.gapFor(parseKind(Input.Wanted)); !Gap.empty())
    return Say(Untestable, Gap);
  return Say(FindsFix ? New : Old, "good");
}

static Error printPinnedHistory(Judge &J, const Reproduction &R,
                                ReleaseMatrix &Matrix, StringRef Unpinned) {
  const Finding &F = R.Result.Findings.front();
  Expected<std::optional<Case>> Pinned = withDefaultCpu(J, R.Input, F);
  if (!Pinned || !*Pinned)
    return Pinned.takeError();
  Expected<std::vector<ReleaseVerdict>> Row = Matrix.judge(**Pinned, F);
  if (Row && describeHistory(*Row) != Unpinned)
    llvm::outs() << formatv("\nOlder releases have another default CPU. With "
                            "-mcpu=v{0} on all, the history is: {1}\n",
                            (*Pinned)->options().Cpu, describeHistory(*Row));
  return Row.takeError();
}

Error Bisect::describe(Judge &J, const Reproduction &R, ReleaseMatrix &Matrix) {
  const Finding &F = R.Result.Findings.front();
  std::vector<ReleaseVerdict> Row;
  Whereabouts Where;
  Finding Blamed = F;
  std::string &Cause = Blamed.Cause;
  if (Error E = Matrix.judge(R.Input, F).moveInto(Row))
    return E;
  if (Error E = blameInParts(J, R.Input, F, Blamed.Blamed).moveInto(Cause))
    return E;
  if (Error E =
          locate(F.IsLoss ? J : J.alone(), R.Input, Blamed).moveInto(Where))
    return E;
  bool MayBeLimit = mayBeVerifiersLimit(Blamed, Row);

  raw_ostream &Out = llvm::outs();
  if (Json) {
    Out << llvm::json::Object{{"file", jsonText(Input.Path)},
                              {"kind", nameOf(F.Kind)},
                              {"signature", jsonText(F.signature())},
                              {"cause", jsonText(Cause)},
                              {"release", J.toolchain().Release},
                              {"releases", Row},
                              {"verifier_limit", MayBeLimit},
                              {"stage", nameOf(Where.In)},
                              {"pass", jsonText(Where.Pass)},
                              {"flags", llvm::json::Array(llvm::map_range(
                                            Where.Flags, jsonText))}}
        << "\n";
    return Error::success();
  }
  Out << nameOf(F.Kind) << ": " << F.signature() << "\n  " << F.Detail
      << "\n\n";
  for (const ReleaseVerdict &V : Row)
    Out << StringRef(
               formatv("{0,4}  {1,-9} {2}", V.label(), nameOf(V.Kind),
                       V.Note == F.signature() ? "" : oneLine(V.Note, 100))
                   .str())
               .rtrim()
        << "\n";
  Out << formatv("\nhistory: {0}\nOn {1}:\n  stage: {2}\n  pass:  {3}\n"
                 "  flags: {4}\n  cause: {5}\n",
                 describeHistory(Row), J.toolchain().Version, nameOf(Where.In),
                 !Where.Pass.empty()
                     ? Where.Pass
                     : "none that can be skipped" +
                           (Where.Suspect.empty() ? "" : "; " + Where.Suspect),
                 Where.Flags.empty() ? "none matters"
                                     : llvm::join(Where.Flags, ", "),
                 Cause);
  if (MayBeLimit)
    Out << "\n" << VerifiersLimitNote << "\n";
  return printPinnedHistory(J, R, Matrix, describeHistory(Row));
}

Expected<int> Bisect::run() {
  if (FindsFix && !ForGit)
    return makeError("--find-fix goes with --git");
  if (ForGit)
    return answerGit();
  Expected<std::unique_ptr<Judge>> Chosen =
      createBpfJudge(Input.ToolchainName, Input.BaselineName);
  if (!Chosen)
    return Chosen.takeError();
  Expected<ReleaseMatrix> Matrix =
      ReleaseMatrix::create((*Chosen)->toolchain());
  if (!Matrix)
    return Matrix.takeError();

  // The defect is the one on the chosen toolchain, or else on the newest
  // release that has any.
  std::vector<Judge *> Judges{Chosen->get()};
  for (const std::unique_ptr<Judge> &J : llvm::reverse(Matrix->judges()))
    Judges.push_back(J.get());
  if (!Input.BaselineName.empty())
    Judges.resize(1);
  std::optional<Verdict> OnChosen;
  bool Judged = false;
  for (Judge *J : Judges) {
    Expected<Reproduction> R = Input.reproduceOn(*J);
    if (!R && (J == Judges[0] || interrupted()))
      return R.takeError();
    // An older release cannot read newer bitcode.
    if (!R) {
      consumeError(R.takeError());
      continue;
    }
    if (!R->Result.Findings.empty()) {
      if (Error E = describe(*J, *R, *Matrix))
        return E;
      return Done;
    }
    Judged |= !R->Result.Refusal;
    if (J == Judges[0])
      OnChosen = R->Result;
  }
  if (!Judged || !Input.BaselineName.empty())
    return Input.explainPassing(**Chosen, *OnChosen);
  if (Json)
    llvm::outs() << llvm::json::Object{{"file", jsonText(Input.Path)}} << "\n";
  else
    llvm::outs() << Input.Path << ": no finding on any installed release\n";
  if (OnChosen)
    llvm::errs() << hintAtLoading(*OnChosen);
  return Done;
}

std::unique_ptr<Subcommand> createBisect() {
  return std::make_unique<Bisect>();
}

} // namespace bpfhunt
