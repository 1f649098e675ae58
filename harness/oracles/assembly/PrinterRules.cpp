#include "harness/case/EarlyProducts.h"
#include "harness/machines/assembler/Layout.h"
#include "harness/oracles/assembly/AssemblyRules.h"
#include "harness/readers/log/Diagnostics.h"
#include "harness/readers/log/Signatures.h"
#include "harness/readers/object/Difference.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using namespace assembly;

namespace {
struct Refused {
  /// What sort of statement it is, with no name or number from the case.
  std::string Sort;
  /// The same in words that the assembler takes, so that it hides nothing else.
  /// Empty if there are none.
  std::string Respelt;
};
} // namespace

static Refused describe(const TokenLine &Line) {
  Tokens Words = Line.Words;
  StringRef Second = Words.size() > 1 ? Words[1] : "";
  if (std::optional<Layout> Alone =
          llvm::expectedToOptional(layOut(Line.text())))
    for (const Statement &S : Alone->Statements)
      if (const Operand *Misfit = S.misfit(); Misfit && Misfit->Is.isAbsolute())
        return {("a number that does not fit in " + Misfit->Into->Name).str()};
  if (std::optional<Statement> Known = matchInstruction(Words))
    return {Known->Shape->Group.str()};
  if (Words.size() == 3 && registerNumber(Words[0], 'r') && Second == "=" &&
      registerNumber(Words[2], 'w'))
    return {"a zero-extending move", "w" + Line.text().drop_front().str()};
  if (Second == "=" && isName(Words[0]))
    return {"an alias",
            (".set " + Words[0] + "," + Line.text().split('=').second).str()};
  if (Second == ":")
    return {"a label"};
  return {Words[0].starts_with(".") ? "a directive " + Words[0].str()
                                    : "a statement of no known form"};
}

/// Reports the lines of \p Failed that the assembler complains of. Gives the
/// text without them, if all can be spelt in another way.
static std::optional<std::string> reportRefusals(Artifacts &Failed,
                                                 OracleResult &Result) {
  StringRef Rest = Failed.Input.Source;
  std::string Respelt;
  std::vector<TokenLine> Lines = splitStatements(Rest);
  for (const Diagnostic &D :
       readDiagnostics(Failed.compilation().Process.Stderr)) {
    auto At = llvm::partition_point(
        Lines, [&](const TokenLine &L) { return L.Number < D.Line; });
    if (!D.IsError || At == Lines.end() || At->Number != D.Line ||
        At->text().begin() < Rest.begin())
      continue;
    Refused One = describe(*At);
    Result.add(
        {FindingKind::Assembly,
         "the assembler refuses what -S prints for " + One.Sort,
         formatv("`{0}`: {1}", oneLine(At->text()), oneLine(D.Message))});
    // Further errors may follow from this one.
    if (One.Respelt.empty())
      return std::nullopt;
    Respelt.append(Rest.begin(), At->text().begin()).append(One.Respelt);
    Rest = Rest.drop_front(At->text().end() - Rest.begin());
  }
  if (!Respelt.empty())
    return Respelt + Rest.str();
  std::string Complaint = complaintOf(Failed);
  Result.add(
      {FindingKind::Assembly,
       "the assembler fails on what -S prints: " + fatalFinding(Complaint).Rule,
       Complaint});
  return std::nullopt;
}

/// Directives such as `.file 0` are read by the version of DWARF. `-gdwarf-N`
/// also makes the assembler write a line table of its own, so it is used only
/// where nothing else says the version.
static std::vector<std::string> dwarfFlagsFor(Artifacts &Made) {
  constexpr unsigned FirstWithDefaultFlag = 10;
  unsigned Version = Made.dwarf() ? Made.dwarf()->Version : 0;
  if (Version && Made.release() >= FirstWithDefaultFlag)
    return {"-fdebug-default-version=" + std::to_string(Version)};
  if (Version >= 5)
    return {"-gdwarf-5"};
  return {};
}

/// It is not if the source asks for the time, or the compiler reads garbage.
static bool isSteady(Artifacts &Made, ObjectDifference::Part In) {
  Artifacts &Again = Made.perturbed();
  return Again.object() &&
         llvm::none_of(compareObjects(*Made.object(), "", *Again.object(), ""),
                       [&](const ObjectDifference &D) { return D.In == In; });
}

void checkPrinter(Artifacts &Made, OracleResult &Result) {
  Artifacts &Direct = Made.besideVariants(),
            &Printed = Made.variant(stopAtAssembly(Made.Input));
  if (!Direct.object())
    return Result.skip({Direct.object().reason()});
  if (skipIfStopped(Printed, Result))
    return;
  if (!Printed.compilation().succeeded())
    return Result.add({FindingKind::Assembly, "the compile fails only with -S",
                       complaintOf(Printed)});

  std::vector<std::string> Flags = dwarfFlagsFor(Direct);
  Artifacts *Assembled =
      &assemble(Direct, Printed.compilation().Product, Flags);
  while (!Assembled->object()) {
    if (skipIfStopped(*Assembled, Result))
      return;
    std::optional<std::string> Respelt = reportRefusals(*Assembled, Result);
    if (!Respelt)
      return;
    Assembled = &assemble(Direct, std::move(*Respelt), Flags);
  }
  for (const ObjectDifference &D : compareObjects(
           *Direct.object(), "with -c", *Assembled->object(), "through -S"))
    if (isSteady(Direct, D.In))
      Result.add(
          {FindingKind::Assembly, "-S and -c differ in " + D.What, D.Detail});
    else
      Result.skip({.Reason = "the object changes from one compile to the next",
                   .IsAccountedFor = true});
}

} // namespace bpfhunt
