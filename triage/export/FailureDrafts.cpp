// Checks that a compile which fails today comes to its end, with all that the
// source defines.

#include "harness/readers/ir/Outline.h"
#include "triage/export/Drafts.h"
#include "triage/export/Patterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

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

/// The nodes that BTF has to describe in full, since a global variable or a
/// prototype holds them with no pointer between.
static llvm::StringSet<> nodesHeldByValue(const ir::Outline &Module) {
  llvm::StringMap<const ir::Item *> Nodes;
  std::vector<StringRef> Work;
  for (const ir::Item &I : Module.Items) {
    Nodes[I.Name] = &I;
    std::vector<StringRef> Words = ir::tokensOf(I.Text);
    if (llvm::is_contained(Words, "!DIGlobalVariable") ||
        llvm::is_contained(Words, "DISPFlagDefinition"))
      Work.push_back(ir::fieldOf(I.Text, "type"));
  }
  llvm::StringSet<> Held;
  while (!Work.empty()) {
    const ir::Item *Node = Nodes.lookup(Work.back());
    Work.pop_back();
    if (!Node || !Node->isNode() || !Held.insert(Node->Name).second)
      continue;
    StringRef Tag = ir::fieldOf(Node->Text, "tag");
    if (Tag == "DW_TAG_pointer_type" || Tag.ends_with("reference_type"))
      continue;
    for (StringRef Field : {"baseType", "elements", "types"})
      Work.push_back(ir::fieldOf(Node->Text, Field));
    if (StringRef(Node->Text).contains("= !{"))
      llvm::append_range(Work, ir::tokensOf(Node->Text));
  }
  return Held;
}

/// BTF may call a function of C++ by its symbol or by its name in the source.
static std::string patternOfFunction(const std::string &Symbol) {
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return literalPattern(Symbol);
  std::unique_ptr<char, decltype(&std::free)> Base(
      Parts.getFunctionBaseName(nullptr, nullptr), std::free);
  return "{{" + llvm::Regex::escape(Base.get()) + "|" +
         llvm::Regex::escape(Symbol) + "}}";
}

/// A check for each record that the debug info has. One that is only pointed to
/// may become a FWD, unless the checks are \p Exact.
static std::set<std::string> checksOnRecords(StringRef Source, bool Exact) {
  std::set<std::string> Checks;
  ir::Outline Module(Source);
  llvm::StringSet<> Held = nodesHeldByValue(Module);
  for (const ir::Item &I : Module.Items) {
    StringRef Tag = ir::fieldOf(I.Text, "tag"),
              Record = ir::fieldOf(I.Text, "name").trim('"');
    bool IsUnion = Tag == "DW_TAG_union_type";
    if (Record.empty() || (!IsUnion && Tag != "DW_TAG_structure_type" &&
                           Tag != "DW_TAG_class_type"))
      continue;
    uint64_t Bits = 0;
    ir::fieldOf(I.Text, "size").getAsInteger(10, Bits);
    std::string Name = literalPattern(Record);
    Checks.insert(Exact || Held.contains(I.Name)
                      ? formatv("CHECK-DAG: {0} '{1}' size={2} vlen",
                                IsUnion ? "UNION" : "STRUCT", Name, Bits / 8)
                            .str()
                      : formatv("CHECK-DAG: {0} '{1}'",
                                IsUnion ? "{{UNION|FWD}}" : "{{STRUCT|FWD}}",
                                Name)
                            .str());
  }
  return Checks;
}

/// A check for the label of each private variable, which may be optimized away.
static std::vector<std::string> checksOnPrivateData(StringRef Source) {
  std::vector<std::string> Checks;
  for (const ir::Item &I : ir::Outline(Source).Items)
    if (StringRef(I.Name).starts_with("@") && I.Blocks.empty() &&
        !llvm::isDigit(I.Name[1]) &&
        llvm::is_contained(ir::tokensOf(I.Text), "private"))
      Checks.push_back("CHECK-DAG: .L" + literalPattern(I.Name.substr(1)) +
                       ":");
  return Checks;
}

/// A check for each relocation that the optimizer has left a placeholder for,
/// whose name ends in the access string: "llvm.s:0:4$0:1".
static std::vector<std::string> checksOnRelocations(StringRef Source) {
  std::vector<std::string> Checks;
  for (const ir::Item &I : ir::Outline(Source).Items)
    if (StringRef Name = I.Name;
        Name.starts_with("@\"llvm.") && Name.split('$').second.contains(':'))
      Checks.push_back("CHECK-DAG: CO-RE <{{.*}} (" +
                       Name.rsplit('$').second.rtrim('"').str() + ")");
  return Checks;
}

std::vector<TestDraft> draftsForFailure(const Case &C, StringRef Source,
                                        const Finding &F) {
  TestDraft InIR{View::IR}, InTypes{View::Types}, InAssembly{View::Assembly},
      InObject{View::Disassembly}, InSymbols{View::Symbols};
  for (const Definition &D : definitionsIn(Source)) {
    std::string Name = literalPattern(D.Name);
    InIR.Checks.push_back(D.IsFunction
                              ? "CHECK-DAG: define {{.*}}@" + Name + "("
                              : "CHECK-DAG: @" + Name + " =");
    if (D.HasDebugInfo)
      InTypes.Checks.push_back(
          D.IsFunction
              ? "CHECK-DAG: FUNC '" + patternOfFunction(D.Name) + "'"
              : "CHECK-DAG: VAR '" +
                    (StringRef(D.Name).starts_with("_Z") ? "{{.*}}" : Name) +
                    "'");
    InSymbols.Checks.push_back("CHECK-DAG: {{ }}" + Name + "{{$}}");
    InAssembly.Checks.push_back("CHECK-LABEL: " + Name + ":");
    if (D.IsFunction)
      InObject.Checks.push_back("CHECK-LABEL: <" + Name + ">:");
    if (D.Returns)
      for (TestDraft *Each : {&InAssembly, &InObject})
        Each->Checks.push_back("CHECK: exit");
  }
  auto With = [](TestDraft D, const auto &More, bool NeedsWitness) {
    llvm::append_range(D.Checks, More);
    D.NeedsWitness = NeedsWitness;
    return D;
  };
  if (InIR.Checks.empty())
    InIR.Checks = {"CHECK: target triple"};
  if (InSymbols.Checks.empty())
    InSymbols.Checks = {"CHECK: SYMBOL TABLE:"};
  std::vector<TestDraft> All;
  if (C.Lang == Language::C)
    All.push_back(InIR);
  if (StringRef(F.Site.Frames).contains("BTFDebug"))
    for (bool Exact : {true, false})
      All.push_back(With(InTypes, checksOnRecords(Source, Exact), Exact));
  if (std::vector Checks = checksOnRelocations(Source); !Checks.empty())
    All.push_back(With({View::Disassembly}, Checks, false));
  if (std::vector Checks = checksOnPrivateData(Source); !Checks.empty())
    All.push_back(With(InAssembly, Checks, true));
  llvm::append_values(All, InAssembly, InObject, InSymbols);
  return All;
}

} // namespace bpfhunt
