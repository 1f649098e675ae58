// Checks that a compile which fails today comes to its end, with all that the
// source defines.

#include "harness/readers/ir/Outline.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

namespace bpfhunt {

namespace {
/// What the object has to define, whatever the optimizer does.
struct Definition {
  std::string Name;
  bool IsFunction, Returns, HasDebugInfo;
};
} // namespace

static std::vector<Definition> definitionsIn(StringRef Source) {
  std::vector<Definition> All;
  for (const ir::Item &I : ir::Outline(Source).Items) {
    std::vector<StringRef> Words = ir::tokensOf(I.Text);
    if (!StringRef(I.Name).starts_with("@") || I.Name[1] == '"' ||
        StringRef(I.Name).starts_with("@llvm.") ||
        llvm::any_of(Words, [](StringRef Word) {
          return llvm::is_contained({"declare", "external", "extern_weak",
                                     "internal", "private", "linkonce_odr",
                                     "available_externally", "alias", "common"},
                                    Word);
        }))
      continue;
    All.push_back({I.Name.substr(1), !I.Blocks.empty(),
                   llvm::any_of(I.Blocks,
                                [](const ir::Block &B) {
                                  return !B.Instructions.empty() &&
                                         StringRef(B.Instructions.back())
                                             .starts_with("ret ");
                                }),
                   llvm::is_contained(Words, "!dbg")});
  }
  // Code is emitted before data.
  std::vector<Definition> Ordered;
  for (bool IsFunction : {true, false})
    llvm::copy_if(All, std::back_inserter(Ordered), [&](const Definition &D) {
      return D.IsFunction == IsFunction;
    });
  return Ordered;
}

/// The names of the records that the debug info has.
static std::set<std::string> recordsIn(StringRef Source) {
  std::set<std::string> Names;
  for (const ir::Item &I : ir::Outline(Source).Items) {
    std::vector<StringRef> Words = ir::tokensOf(I.Text);
    auto Name = llvm::find(Words, "name");
    if (Words.end() - Name > 2 && llvm::any_of(Words, [](StringRef Word) {
          return llvm::is_contained({"DW_TAG_structure_type",
                                     "DW_TAG_class_type", "DW_TAG_union_type"},
                                    Word);
        }))
      Names.insert(Name[2].trim('"').str());
  }
  return Names;
}

std::vector<Draft> draftsForFailure(const Case &C, StringRef Source,
                                    const Finding &F) {
  Draft InIR{View::IR}, InTypes{View::Types}, InAssembly{View::Assembly},
      InObject{View::Disassembly}, InSymbols{View::Symbols};
  for (const Definition &D : definitionsIn(Source)) {
    std::string Name = literalPattern(D.Name);
    InIR.Checks.push_back(D.IsFunction
                              ? "CHECK-DAG: define {{.*}}@" + Name + "("
                              : "CHECK-DAG: @" + Name + " =");
    if (D.HasDebugInfo)
      InTypes.Checks.push_back(
          formatv("CHECK-DAG: {0} '{1}'", D.IsFunction ? "FUNC" : "VAR",
                  StringRef(D.Name).starts_with("_Z") ? "{{.*}}" : Name));
    InSymbols.Checks.push_back("CHECK-DAG: {{ }}" + Name + "{{$}}");
    InAssembly.Checks.push_back("CHECK-LABEL: " + Name + ":");
    if (D.IsFunction)
      InObject.Checks.push_back("CHECK-LABEL: <" + Name + ">:");
    if (D.Returns)
      for (Draft *Each : {&InAssembly, &InObject})
        Each->Checks.push_back("CHECK: exit");
  }
  for (const std::string &Name : recordsIn(Source))
    InTypes.Checks.push_back("CHECK-DAG: {{STRUCT|UNION|FWD}} '" +
                             literalPattern(Name) + "'");
  if (InIR.Checks.empty())
    InIR.Checks = {"CHECK: target triple"};
  if (InSymbols.Checks.empty())
    InSymbols.Checks = {"CHECK: SYMBOL TABLE:"};
  std::vector<Draft> All;
  if (C.Lang == Language::C)
    All.push_back(InIR);
  if (StringRef(F.Site.Frames).contains("BTFDebug"))
    All.push_back(InTypes);
  llvm::append_values(All, InAssembly, InObject, InSymbols);
  return All;
}

} // namespace bpfhunt
