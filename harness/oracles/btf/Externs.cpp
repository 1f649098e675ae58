// Extern functions and variables. A loader or linker refuses an undefined
// symbol that BTF does not describe. DWARF says little about them, so these
// rules turn to the IR where it may tell more.

#include "harness/oracles/btf/TypeRules.h"
#include "harness/oracles/object/ObjectRules.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using btf::TypeKind;
using debug::Declaration;

namespace {

class ExternChecker {
public:
  explicit ExternChecker(const TypeSubject &S);
  void compareFunctions(TypeComparer &Reference);
  bool needsIr() const;
  void checkSections(const debug::DebugInfo &Info);
  void checkUndefined(const ir::Program &Program);

private:
  btf::TypeId recordOf(const Declaration &D) const;

  const TypeSubject &S;
  /// The extern FUNCs and VARs. 0 for a name that overloads share.
  llvm::DenseMap<StringRef, btf::TypeId> Records;
  llvm::DenseMap<uint64_t, StringRef> SectionOf;
  /// The undefined symbols that no record names, and whether code uses each.
  std::map<StringRef, bool> Unnamed;
};

} // namespace

ExternChecker::ExternChecker(const TypeSubject &S) : S(S) {
  for (auto [Id, T] : llvm::enumerate(S.Emitted.Types)) {
    if (T.Kind == TypeKind::DataSection)
      for (const btf::Entry &Entry : T.Entries)
        SectionOf[Entry.Type] = T.Name;
    if ((T.Kind == TypeKind::Function || T.Kind == TypeKind::Variable) &&
        T.Extra == btf::Extern)
      if (auto [Found, IsNew] = Records.try_emplace(T.Name, Id); !IsNew)
        Found->second = 0;
  }
  for (const Section &User : S.Object.sections()) {
    if (User.Name.starts_with(".debug") || User.Name.starts_with(".BTF"))
      continue;
    for (const Relocation &R : User.Relocations) {
      const Symbol &Used = S.Object.symbols()[R.Symbol];
      if (Used.Undefined && !Used.Name.empty() && !Records.contains(Used.Name))
        Unnamed[Used.Name] |= User.isCode();
    }
  }
}

btf::TypeId ExternChecker::recordOf(const Declaration &D) const {
  if (D.IsDefinition)
    return 0;
  return Records.lookup(Records.contains(D.symbolName()) ? D.symbolName()
                                                         : D.Name);
}

void ExternChecker::compareFunctions(TypeComparer &Reference) {
  llvm::DenseMap<btf::TypeId, unsigned> Claims;
  for (const Declaration &D : Reference.Wanted.Functions)
    ++Claims[recordOf(D)];
  bool FromIr = &Reference.Wanted != &S.Dwarf;
  for (const Declaration &D : Reference.Wanted.Functions) {
    btf::TypeId Id = recordOf(D);
    // DWARF also declares methods, and functions that were only inlined.
    const Symbol *Sym = S.Symbols.of(D);
    if (S.Emitted[Id].Kind == TypeKind::Function && Claims[Id] == 1 && Sym &&
        Sym->Undefined)
      compareFunction(S, Reference, D, Id, /*KnowsParameterTags=*/FromIr);
  }
}

bool ExternChecker::needsIr() const {
  // DWARF knows neither an extern's section nor the tags of its parameters.
  return !Unnamed.empty() || llvm::any_of(Records, [&](const auto &Record) {
    return S.Emitted[Record.second].Kind == TypeKind::Function ||
           !SectionOf.contains(Record.second) ||
           S.Made.Input.Lang == Language::IR;
  });
}

void ExternChecker::checkSections(const debug::DebugInfo &Info) {
  for (const Declaration &D :
       llvm::concat<const Declaration>(Info.Functions, Info.Variables)) {
    btf::TypeId Id = recordOf(D);
    StringRef Found = SectionOf.lookup(Id);
    // An extern without a section is in no DATASEC.
    if (Id && !D.Section.empty() && Found != D.Section &&
        S.Emitted[Id].Name == D.LinkageName)
      S.Log.report(FindingKind::Btf,
                   "an extern " + nameOf(S.Emitted[Id].Kind) +
                       " is not in the DATASEC of its section",
                   formatv("{0}: section '{1}' in the IR, '{2}' in BTF", D.Name,
                           D.Section, Found));
  }
}

void ExternChecker::checkUndefined(const ir::Program &Program) {
  auto Report = [&](StringRef Name, const Twine &Signature,
                    TypeKind Kind = TypeKind::Function,
                    bool InFrontEnd = false) {
    auto Found = Unnamed.find(Name);
    if (Found == Unnamed.end())
      return;
    Finding &F = S.Log.report(
        FindingKind::Btf,
        Signature + (Found->second ? "" : " if only data uses it"),
        Name + ": an undefined symbol in the ELF file, nothing in BTF");
    F.InFrontEnd = InFrontEnd;
    want(F, WantedTypes{{{Kind, Name.str()}}});
  };
  for (const Declaration &D : Program.Info.Functions) {
    if (D.IsDefinition || Program.Info[D.Type].Kind != debug::Form::Prototype)
      continue;
    if (!Records.contains(D.Name))
      Report(D.LinkageName, "an extern function has no FUNC");
    else if (Unnamed.count(D.LinkageName) && needsOwnName(S, D.LinkageName))
      want(S.Log.report(
               FindingKind::Btf, "a FUNC does not have its symbol's name",
               D.LinkageName +
                   ": an undefined symbol in the ELF file, whose FUNC is '" +
                   D.Name + "'"),
           WantedTypes{{{TypeKind::Function, D.LinkageName.str()}}});
  }
  // Machine IR may call anything, and a linker brings in other sources' calls.
  if (!isMachineLevel(S.Made.Input.Lang) && !S.Made.Input.Object)
    for (auto [Name, IsUsedByCode] : Unnamed)
      if (IsUsedByCode && !Program.Externs.contains(Name) &&
          !Program.Uses.AsmWords.count(Name) && madeUpSortOf(Name).empty())
        Report(Name, "a library routine that the compiler calls has no FUNC");
  for (const Declaration &D : Program.Info.Variables)
    if (!D.IsDefinition &&
        Program.Info.stripped(D.Type).Kind < debug::Form::Complex)
      Report(D.LinkageName, "an extern variable has no VAR",
             TypeKind::Variable);
  for (StringRef Name : Program.Undescribed) {
    if (S.Made.Input.Lang != Language::C || !Unnamed.count(Name))
      continue;
    if (std::optional<bool> Declared = S.Made.declaresVisibly(Name); !Declared)
      S.Log.resultFor(FindingKind::Btf)
          .skip({"the front end gives no syntax tree"});
    else if (*Declared)
      Report(Name, "clang gives an extern no debug info, and so no BTF",
             TypeKind::Missing, /*InFrontEnd=*/true);
  }
}

void checkExterns(const TypeSubject &S, TypeComparer &Reference) {
  if (S.Log.IsFirstFormat)
    return;
  ExternChecker Externs(S);
  if (&Reference.Wanted == &S.Dwarf)
    Externs.compareFunctions(Reference);
  SourceView *Ir = Externs.needsIr() ? S.source(FindingKind::Btf) : nullptr;
  if (!Ir)
    return;
  Externs.compareFunctions(Ir->Types);
  Externs.checkSections(Ir->Program.Info);
  Externs.checkUndefined(Ir->Program);
}

} // namespace bpfhunt
