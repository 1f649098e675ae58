#include "harness/oracles/link/Meaning.h"

#include "harness/oracles/object/ObjectRules.h"
#include "harness/readers/btf/Access.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

using btf::TypeKind;

/// How many types of one definition are compared.
static constexpr unsigned MaxTypes = 256;

/// \p Id without numbers of types. A record behind a pointer is only named,
/// since one unit may know more of it than the other.
static std::string spell(const btf::Btf &Info, btf::TypeId Id, bool IsPointee,
                         unsigned &Budget) {
  const btf::Type &T = Info[Id];
  if (!Id || !Budget)
    return "void";
  --Budget;
  if (IsPointee && (T.isRecord() || T.isEnum() || T.Kind == TypeKind::Forward))
    return T.Name.str();
  IsPointee |= T.Kind == TypeKind::Pointer;
  std::string Text =
      formatv("{0} {1}({2} {3} {4}", nameOf(T.Kind), T.Name, T.Size, T.Extra,
              spell(Info, T.Target, IsPointee, Budget));
  for (const btf::Entry &E : T.Entries)
    Text += formatv(", {0} {1}:{2} {3}", E.Name, E.Value, E.Size,
                    spell(Info, E.Type, IsPointee, Budget));
  return Text + ")";
}

/// Empty if BTF has no one definition of that name.
static std::string typeOf(Artifacts &Made, StringRef Name) {
  std::string Text;
  unsigned Found = 0, Budget = MaxTypes;
  for (auto [Id, T] : llvm::enumerate(Made.btf()->Types))
    if ((T.Kind == TypeKind::Function || T.Kind == TypeKind::Variable) &&
        T.Name == Name && T.Extra == btf::Global && !Found++)
      Text = spell(*Made.btf(), Id, /*IsPointee=*/false, Budget);
  return Found == 1 ? Text : "";
}

static std::string relocationsIn(Artifacts &Made, const Symbol &Function) {
  std::set<std::string> All;
  for (const btf::CoreRecord &R : Made.btf()->Relocations)
    if (R.At.Section == Function.SectionIndex &&
        R.At.Offset - Function.Value < Function.Size) {
      const btf::Type &Root = (*Made.btf())[R.Root];
      All.insert(formatv("{0} of {1} '{2}' ({3})", nameOf(R.Kind),
                         nameOf(Root.Kind), Root.Name, R.Access));
    }
  return All.empty() ? "none" : llvm::join(All, ", ");
}

void compareDefinitions(Artifacts &Unit, Artifacts &Linked, StringRef Linker,
                        OracleResult &Result) {
  auto Report = [&](FindingKind Kind, const Twine &What, const Symbol &Of,
                    StringRef Before, StringRef After) {
    std::string Rule = (What + " after " + Linker).str();
    Result.add({.Kind = Kind,
                .Rule = Rule,
                .Detail = formatv("{0}: {1} in its unit; {2} once linked",
                                  Of.Name, oneLine(Before), oneLine(After)),
                .Cause = Rule,
                .Symbols = {Of.Name.str()}});
  };
  for (const Symbol &Own : Unit.object()->symbols()) {
    if (Own.Binding != llvm::ELF::STB_GLOBAL || !Own.SectionIndex ||
        !madeUpSortOf(Own.Name).empty())
      continue;
    // A program has one of each, so libbpf keeps only the first unit's.
    if (llvm::is_contained({"license", "version"},
                           Unit.object()->sections()[Own.SectionIndex].Name))
      continue;
    const Symbol *Kept =
        llvm::find_if(Linked.object()->symbols(), [&](const Symbol &S) {
          return S.Name == Own.Name && S.Binding == Own.Binding &&
                 S.Type == Own.Type && S.SectionIndex;
        });
    if (Kept == Linked.object()->symbols().end()) {
      Report(FindingKind::Object, "a definition is lost", Own, "defined",
             "not defined");
      continue;
    }
    if (std::string Before = typeOf(Unit, Own.Name),
        After = typeOf(Linked, Own.Name);
        !Before.empty() && Before != After)
      Report(FindingKind::Btf,
             After.empty() ? "a definition has no BTF"
                           : "a definition has another type",
             Own, Before, After.empty() ? "nothing" : After);
    if (std::string Before = relocationsIn(Unit, Own),
        After = relocationsIn(Linked, *Kept);
        Before != After)
      Report(FindingKind::Core, "a function has other CO-RE relocations", Own,
             Before, After);
  }
}

} // namespace bpfhunt
