#include "triage/export/LinkTest.h"

#include "harness/oracles/Expectation.h"
#include "harness/oracles/link/Units.h"
#include "harness/support/Text.h"
#include "triage/export/Checks.h"
#include "triage/export/Drafts.h"
#include "triage/export/Lower.h"
#include "triage/export/Patterns.h"
#include "triage/export/Tidy.h"

namespace bpfhunt {

static View viewOf(const Finding &F) {
  return F.Kind == FindingKind::Btf      ? View::Types
         : F.Kind == FindingKind::Object ? View::Symbols
                                         : View::Disassembly;
}

/// The instructions hold ids of types, which linking may change.
static std::string relocationsIn(StringRef Disassembly) {
  SmallVector<StringRef, 0> Lines = splitLines(Disassembly);
  llvm::erase_if(Lines, [](StringRef Line) {
    return !Line.ends_with(">:") && !Line.contains(" CO-RE <");
  });
  return llvm::join(Lines, "\n") + "\n";
}

Expected<TestParts> testOfLinking(Judge &Bad, const Viewer &Views,
                                  const Case &C, const Finding &F) {
  bool LinksObjects = demands(F, Demand::SameAfterObjectLinker);
  Artifacts Made(C, Bad.compiler());
  Units Both = unitsOf(Made);
  Artifacts &Linked = LinksObjects ? linkObjects(Both.First, Both.Second)
                                   : linkModules({&Both.First, &Both.Second});
  if (Error E = Made.takeError())
    return E;

  View V = viewOf(F);
  Case Test;
  std::string Parts, Apart, Together;
  for (auto [Name, Unit] :
       {std::pair("first.ll", &Both.First), {"second.ll", &Both.Second}}) {
    std::vector<Case> Forms;
    if (Error E = lowerCase(Bad.compiler(), Unit->Input).moveInto(Forms))
      return E;
    // Each unit is optimized by itself, which is where its symbols get names.
    std::erase_if(Forms,
                  [](const Case &Form) { return Form.Pipeline.size() < 2; });
    if (Forms.empty())
      return makeError("a unit cannot be turned into IR");
    Test = tidyHints(Forms.front());
    Parts += formatv("{0};--- {1}\n{2}", Parts.empty() ? "" : "\n", Name,
                     spaced(Test.Source));
    Expected<std::string> Own = Views.outputOf(Bad, Unit->Input, V);
    if (!Own)
      return Own.takeError();
    Apart += *Own;
  }
  if (Error E = Views.outputOf(Bad, Linked.Input, V).moveInto(Together))
    return E;
  if (F.Kind == FindingKind::Core)
    for (std::string *Listing : {&Apart, &Together})
      *Listing = relocationsIn(*Listing);
  TestDraft D = tellApart(V, Apart, Together)
                    .value_or(draftsForFailure(Test, Parts, F).back());

  // Which unit loses its relocation depends on the order of linking.
  if (TestDraft All = askForAll(V, Apart);
      F.Kind == FindingKind::Core && !satisfies(All.Checks, Together))
    D = All;

  TestParts Result{{"split-file %s %t"}, Test.withSource(Parts), D.Checks};
  if (F.Kind == FindingKind::Core)
    Result.Folder = "llvm/test/CodeGen/BPF/CORE";
  Result.HasParts = true;
  if (!LinksObjects) {
    Case Optimizer = Test;
    Optimizer.Pipeline.pop_back();
    Test.Pipeline = {Test.Pipeline.back()};
    llvm::append_values(
        Result.Commands, litCommandOf(Optimizer, "%t/first.bc", "%t/first.ll"),
        litCommandOf(Optimizer, "%t/second.bc", "%t/second.ll"));
    llvm::append_range(
        Result.Commands,
        runLinesOf(Test, D.Reads, "llvm-link %t/first.bc %t/second.bc"));
    return Result;
  }
  Result.Requires = "bpftool";
  llvm::append_values(
      Result.Commands, litCommandOf(Test, "%t/first.o", "%t/first.ll"),
      litCommandOf(Test, "%t/second.o", "%t/second.ll"),
      "bpftool gen object %t/both.o %t/first.o %t/second.o",
      (D.Reads == View::Types
           ? "bpftool btf dump file"
           : "llvm-objdump " + joinWords(objdumpFlagsFor(D.Reads))) +
          " %t/both.o | FileCheck %s");
  return Result;
}

} // namespace bpfhunt
