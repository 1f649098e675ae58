#include "triage/export/RegressionTest.h"
#include "harness/case/EarlyProducts.h"
#include "harness/support/Text.h"
#include "triage/export/AssemblyTest.h"
#include "triage/export/Checks.h"
#include "triage/export/Lower.h"
#include "llvm/BinaryFormat/ELF.h"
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

/// Both ways to an object have to give the same loaded sections and globals.
static Expected<TestParts> testOfPrinter(Judge &Bad, const Case &C) {
  Artifacts Made(C, Bad.compiler());
  std::string Sections;
  for (const Section &S :
       Made.object() ? Made.object()->sections() : ArrayRef<Section>())
    if (S.Size &&
        (S.Flags & llvm::ELF::SHF_ALLOC || S.Name.starts_with(".BTF")))
      Sections += " -j " + joinWords(S.Name.str());
  TestParts Parts{{runLineOf(C, "%t.direct"),
                   runLineOf(stopAtAssembly(C), "-") + " | " + assemblerFor(C) +
                       " -filetype=obj -o %t.printed"},
                  C};
  for (StringRef Object : {"%t.direct", "%t.printed"})
    llvm::append_values(Parts.Head,
                        formatv("RUN: llvm-objdump -s -r{0} - < {1} > {1}.txt",
                                Sections, Object),
                        formatv("RUN: llvm-nm -g {0} >> {0}.txt", Object));
  Parts.Head.push_back("RUN: diff %t.direct.txt %t.printed.txt");
  if (Error E = Made.takeError())
    return E;
  return Parts;
}

/// Without a good release that prints something else, \p Chosen loses them all.
static Expected<TestParts> testOfOutput(Judge &Bad, Form &Chosen,
                                        const Finding &F) {
  const Case &Input = Chosen.Input;
  Expected<std::string> Wrong = assemblyOf(Bad, Input);
  if (!Wrong)
    return Wrong.takeError();
  std::vector<std::string> Checks =
      checksTelling(F.Kind, Chosen.GoodAssembly, *Wrong);
  if (!Checks.empty())
    return TestParts{{runLineOf(stopAtAssembly(Input), "-") +
                      " | FileCheck --match-full-lines %s"},
                     Input,
                     Checks};
  Chosen.Good.clear();
  return TestParts{
      {runLineOf(stopAtAssembly(Input), "%t"),
       "RUN: not FileCheck --match-full-lines %s < %t"},
      Input,
      checksFor(F.Kind, *Wrong),
      "No release is known to print the right output, so the checks "
      "are of the wrong one. Replace them once it is fixed."};
}

static Expected<TestParts> partsOf(Judge &Bad, Form &Chosen, const Finding &F) {
  const Case &Input = Chosen.Input;
  if (Input.Lang == Language::Assembly || !F.Encoding.empty())
    return testOfAssembly(Input, F);
  if (F.Kind == FindingKind::Assembly)
    return testOfPrinter(Bad, Input);
  if (isCompileFailure(F.Kind))
    return TestParts{{runLineOf(Input, "/dev/null")}, Input};
  if (F.OptionalOracle.empty())
    return testOfOutput(Bad, Chosen, F);
  // No one compile shows what differs between two, or between two units.
  return TestParts{
      {"RUN: bpfhunt check --toolchain %clang --oracles " + F.OptionalOracle +
       " %s -- " + printPipeline(Input.Pipeline)},
      Input,
      {},
      "This test needs bpfhunt, since it compares several compiles."};
}

Expected<RegressionTest> writeRegressionTest(Judge &Bad, ReleaseMatrix &Matrix,
                                             const Case &C, const Finding &F) {
  Expected<Form> Chosen = chooseForm(Bad, Matrix, C, F);
  if (!Chosen)
    return Chosen.takeError();
  Expected<TestParts> Parts = partsOf(Bad, *Chosen, F);
  if (!Parts)
    return Parts.takeError();
  std::vector<std::string> &Head = Parts->Head, &Checks = Parts->Checks;
  const Case &Input = Parts->Input;

  llvm::append_values(Head, "", defused(oneLine(F.Detail)));
  if (!Parts->Remark.empty())
    Head.push_back(Parts->Remark);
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
