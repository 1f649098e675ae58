#include "triage/export/RegressionTest.h"
#include "harness/case/EarlyProducts.h"
#include "harness/support/Text.h"
#include "triage/export/Checks.h"
#include "triage/export/Lower.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

namespace {
/// A form of the case that shows the defect, and the releases that lack it.
struct Form {
  Case Input;
  std::vector<ReleaseVerdict> Good;
  std::vector<std::string> GoodAssembly;
};
} // namespace

static Expected<std::string> assemblyOf(Judge &J, const Case &C) {
  Expected<Compilation> Built = J.compiler().compile(stopAtAssembly(C));
  if (!Built)
    return Built.takeError();
  return Built->succeeded() ? Built->Product : "";
}

/// The newest first, since the test has to pass on the fixed tree.
static Error findGood(ReleaseMatrix &Matrix, const Finding &F, Form &Into) {
  for (const std::unique_ptr<Judge> &J : llvm::reverse(Matrix.judges())) {
    if (llvm::any_of(Into.Input.Pipeline, [&](const Command &Stage) {
          return J->toolchain().program(nameOf(Stage.Program)).empty();
        }))
      continue;
    Expected<ReleaseVerdict> V = judgeRelease(*J, Into.Input, F);
    if (!V)
      return V.takeError();
    if (V->Kind != Standing::Good)
      continue;
    Into.Good.insert(Into.Good.begin(), *V);
    if (Error E = assemblyOf(*J, Into.Input)
                      .moveInto(Into.GoodAssembly.emplace_back()))
      return E;
  }
  return Error::success();
}

/// The lowest form that a good release passes, or else the lowest that fails.
static Expected<Form> chooseForm(Judge &Bad, ReleaseMatrix &Matrix,
                                 const Case &C, const Finding &F) {
  std::vector<Case> Candidates;
  if (Error E = lowerCase(Bad.compiler(), C).moveInto(Candidates))
    return E;
  // The optimizer makes relocations, so a test of them has to run it.
  if (F.Kind == FindingKind::Core && Candidates.size() > 1)
    Candidates.erase(Candidates.begin());
  Candidates.push_back(C);
  std::optional<Form> Fallback;
  for (Case &Candidate : Candidates) {
    Expected<ReleaseVerdict> V = judgeRelease(Bad, Candidate, F);
    if (!V)
      return V.takeError();
    if (V->Kind != Standing::Bad && &Candidate != &Candidates.back())
      continue;
    Form One{Candidate};
    if (Error E = findGood(Matrix, F, One))
      return E;
    if (!One.Good.empty())
      return One;
    if (!Fallback)
      Fallback = std::move(One);
  }
  return std::move(*Fallback);
}

static std::string runLineOf(const Case &C, StringRef Output) {
  std::string Line;
  for (const Command &Stage : C.Pipeline) {
    bool IsClang = Stage.Program == Tool::Clang;
    // lit would substitute what follows a percent sign.
    std::string Flags;
    for (char Character : joinWords(Stage.Flags))
      Flags.append(Character == '%' ? 2 : 1, Character);
    Line += formatv("{0}{1}{2} {3}{4} -o {5}", Line.empty() ? "" : " | ",
                    IsClang ? "%" : "", nameOf(Stage.Program), Flags,
                    Line.empty() ? " %s" : "",
                    &Stage == &C.Pipeline.back() ? Output : "-");
  }
  return "RUN: " + Line;
}

/// A comment must not be taken for a directive of lit's or FileCheck's.
static std::string defused(StringRef Line) {
  static const llvm::Regex Directive(
      "(RUN|CHECK[-A-Z0-9]*|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|END|CALL)([:.])");
  std::string Text = Line.str();
  while (Directive.match(Text))
    Text = Directive.sub("\\1 \\2", Text);
  return Text;
}

Expected<RegressionTest> writeRegressionTest(Judge &Bad, ReleaseMatrix &Matrix,
                                             const Case &C, const Finding &F) {
  Expected<Form> Chosen = chooseForm(Bad, Matrix, C, F);
  if (!Chosen)
    return Chosen.takeError();
  const Case &Input = Chosen->Input;

  std::vector<std::string> Head, Checks;
  std::string Remark;
  if (isCompileFailure(F.Kind)) {
    Head = {runLineOf(Input, "/dev/null")};
  } else {
    Expected<std::string> Wrong = assemblyOf(Bad, Input);
    if (!Wrong)
      return Wrong.takeError();
    Checks = checksTelling(F.Kind, Chosen->GoodAssembly, *Wrong);
    if (Checks.empty()) {
      Chosen->Good.clear();
      Checks = checksFor(F.Kind, *Wrong);
      Remark = "No release is known to print the right output, so the checks "
               "are of the wrong one. Replace them once it is fixed.";
      Head = {runLineOf(stopAtAssembly(Input), "%t"),
              "RUN: not FileCheck --match-full-lines %s < %t"};
    } else {
      Head = {runLineOf(stopAtAssembly(Input), "-") +
              " | FileCheck --match-full-lines %s"};
    }
  }

  llvm::append_values(Head, "", defused(oneLine(F.Detail)));
  if (!Remark.empty())
    Head.push_back(Remark);
  if (Input.Lang != C.Lang) {
    llvm::append_values(Head, "", "Source:");
    for (std::string Body = C.body(); StringRef Line : splitLines(Body))
      Head.push_back("  " + defused(Line));
    llvm::append_values(Head, "Compiled with:",
                        "  clang " + defused(joinWords(C.Pipeline[0].Flags)));
  }
  auto AsComments = [&](ArrayRef<std::string> Lines) {
    std::string Text;
    for (const std::string &Line : Lines)
      Text +=
          commentOf(Input.Lang).str() + (Line.empty() ? "" : " ") + Line + "\n";
    return Text;
  };
  return RegressionTest{Input.Lang,
                        AsComments(Head) + "\n" + Input.body() +
                            (Checks.empty() ? "" : "\n") + AsComments(Checks),
                        std::move(Chosen->Good)};
}

} // namespace bpfhunt
