// VARs against the debug info, and DATASECs against the ELF symbols.

#include "harness/oracles/btf/TypeRules.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm::ELF;

namespace bpfhunt {

using btf::TypeKind;

namespace {
/// A VAR and the entries of DATASECs that hold it.
struct EmittedVariable {
  btf::TypeId Id = 0;
  SmallVector<std::pair<StringRef, const btf::Entry *>, 1> Places;
};
} // namespace

static btf::Linkage linkageOf(const Symbol &S) {
  if (S.Undefined)
    return btf::Extern;
  return S.Binding == STB_LOCAL ? btf::Static : btf::Global;
}

static void checkPlace(const TypeSubject &S, const EmittedVariable &Var,
                       const Symbol &Sym) {
  auto Report = [&](StringRef Signature, const Twine &InElf,
                    const Twine &InBtf) {
    Finding &F = S.Log.report(FindingKind::Btf, Signature,
                              Sym.Name + ": " + InElf + " in the ELF file, " +
                                  InBtf + " in BTF");
    if (Signature == TypeComparer::TooLarge)
      want(F, WantedTypes{.Chain = {{TypeKind::Variable, Sym.Name.str()}},
                          .Found = Var.Id,
                          .Fits = false});
    S.Log.blame(Var.Id);
  };
  // The compiler cannot know what assembly defines.
  if (S.Emitted[Var.Id].Extra == btf::Extern && !Sym.Undefined &&
      llvm::none_of(S.Dwarf.Variables, [&](const debug::Declaration &D) {
        return D.IsDefinition && S.Symbols.of(D) == &Sym;
      }))
    return;
  if (S.Emitted[Var.Id].Extra != linkageOf(Sym))
    Report("a VAR has the wrong linkage", "linkage " + Twine(linkageOf(Sym)),
           Twine(S.Emitted[Var.Id].Extra));
  if (!Sym.SectionIndex)
    return;
  StringRef Section = S.Object.sections()[Sym.SectionIndex].Name;
  if (Var.Places.size() != 1)
    return Report("a VAR is not in exactly one DATASEC", "in " + Section,
                  "in " + Twine(Var.Places.size()) + " DATASECs");
  auto [DataSection, Entry] = Var.Places.front();
  if (DataSection != Section)
    return Report("a VAR is in the wrong DATASEC", "in " + Section,
                  "in " + DataSection);
  if (Entry->Value != Sym.Value)
    Report(Sym.Value > UINT32_MAX ? TypeComparer::TooLarge
                                  : "a VAR is at the wrong offset",
           "offset " + Twine(Sym.Value), Twine(Entry->Value));
  // An empty variable in .bss is given one byte.
  if (Entry->Size != Sym.Size && (Entry->Size || Sym.Size != 1))
    Report(Sym.Size > UINT32_MAX ? TypeComparer::TooLarge
                                 : "a VAR's entry has the wrong size",
           Twine(Sym.Size) + " bytes", Twine(Entry->Size));
}

/// Whether the lack of a VAR for \p D is intended.
static bool needsNoVar(const TypeSubject &S, const debug::DebugInfo &Info,
                       const debug::Declaration &D, const Symbol &Sym) {
  // checkExterns() looks after externs. Common and linkonce variables have no
  // linkage in BTF, and the symbol table shows the latter as weak.
  bool MayBeLinkOnce =
      S.Made.Input.Lang != Language::C ||
      (Sym.SectionIndex &&
       S.Object.sections()[Sym.SectionIndex].Flags & SHF_GROUP);
  if (!Sym.SectionIndex || (Sym.Binding == STB_WEAK && MayBeLinkOnce))
    return true;
  // At first, only a static variable or one with a section of its own had a
  // VAR.
  StringRef Section = S.Object.sections()[Sym.SectionIndex].Name;
  if (S.Log.IsFirstFormat && Sym.Binding != STB_LOCAL &&
      (Sym.Binding == STB_WEAK ||
       llvm::is_contained({"data", "bss", "rodata"},
                          Section.drop_front().split('.').first)))
    return true;
  // To leave it out is better than to describe it wrongly.
  const debug::Type &T = Info.stripped(D.Type);
  return D.IsRewritten || T.Kind >= debug::Form::Complex ||
         !Info.sizeOf(D.Type) ||
         (T.Kind == debug::Form::Array && T.Parts.empty());
}

static void compareVariable(const TypeSubject &S, TypeComparer &Reference,
                            const debug::Declaration &D, const Symbol &Sym,
                            const EmittedVariable &Var) {
  btf::TypeId Type = S.Emitted[Var.Id].Target;
  S.Log.markCompared(Var.Id);
  Reference.compareTags(Sym.Name, Var.Id, "a variable", D.DeclTags, {});
  if (D.IsRewritten) {
    std::optional<uint64_t> Whole = Reference.Wanted.sizeOf(D.Type);
    // Any type that fits may describe a piece.
    if (S.Emitted.sizeOf(Type).value_or(0) <= Sym.Size && Whole > Sym.Size)
      return;
    if (Whole > Sym.Size)
      want(S.Log.report(
               FindingKind::Btf,
               "a variable that the optimizer shrank keeps its whole type",
               formatv("{0}: {1} bytes in the ELF file, a type of {2} in BTF",
                       Sym.Name, Sym.Size, *Whole)),
           WantedTypes{
               {{TypeKind::Variable, Sym.Name.str()}, {.Size = Sym.Size}},
               Type});
  }
  // Legacy definitions, in "maps", have no types in them.
  // An extern's section is known only to BTF.
  StringRef Section = Sym.SectionIndex
                          ? S.Object.sections()[Sym.SectionIndex].Name
                      : Var.Places.empty() ? StringRef()
                                           : Var.Places.front().first;
  bool IsMap = Section.starts_with(".maps");
  // DWARF shows _Atomic only from version 5 on, so before it a map's wrapping
  // looks plainer than it is.
  if (IsMap && &Reference.Wanted == &S.Dwarf && S.Dwarf.Version < 5)
    if (SourceView *Ir = S.source(FindingKind::Btf))
      for (const debug::Declaration &InIr : Ir->Program.Info.Variables)
        if (InIr.LinkageName == Sym.Name)
          return Ir->Types.compare(Sym.Name, InIr.Type, Type,
                                   RequiredType::ofMap());
  Reference.compare(Sym.Name, D.Type, Type,
                    IsMap ? RequiredType::ofMap() : RequiredType::ofRoot());
}

void checkVariables(const TypeSubject &S, TypeComparer &Reference) {
  llvm::DenseMap<const Symbol *, EmittedVariable> BySymbol;
  for (auto [Id, T] : llvm::enumerate(S.Emitted.Types)) {
    if (T.Kind != TypeKind::Variable)
      continue;
    if (const Symbol *Sym = S.Symbols.named(T.Name))
      BySymbol[Sym].Id = Id;
    // An unused extern has no symbol, nor has a name that marks a label.
    else if (T.Extra != btf::Extern && !T.Name.empty() &&
             !T.Name.starts_with(".L"))
      S.Log.report(FindingKind::Btf, "a VAR has the name of no symbol",
                   S.Emitted.describe(Id) + " cannot be found by a loader");
  }
  for (const btf::Type &T : S.Emitted.Types)
    if (T.Kind == TypeKind::DataSection)
      for (const btf::Entry &Entry : T.Entries) {
        auto Found = BySymbol.find(S.Symbols.named(S.Emitted[Entry.Type].Name));
        if (Found != BySymbol.end() && Found->second.Id == Entry.Type)
          Found->second.Places.emplace_back(T.Name, &Entry);
      }
  for (const Symbol &Sym : S.Object.symbols())
    if (auto Found = BySymbol.find(&Sym); Found != BySymbol.end())
      checkPlace(S, Found->second, Sym);

  // Merged constants and empty variables give one symbol several claimants.
  llvm::DenseMap<const Symbol *, unsigned> Claims;
  for (const debug::Declaration &D : Reference.Wanted.Variables)
    ++Claims[S.Symbols.of(D)];
  for (const debug::Declaration &D : Reference.Wanted.Variables) {
    const Symbol *Sym = S.Symbols.of(D);
    if (!Sym || D.Name.empty() || Claims[Sym] > 1 ||
        D.IsDefinition == Sym->Undefined)
      continue;
    if (auto Found = BySymbol.find(Sym); Found != BySymbol.end())
      compareVariable(S, Reference, D, *Sym, Found->second);
    else if (Sym->Name == D.symbolName() || D.At.first)
      if (!needsNoVar(S, Reference.Wanted, D, *Sym))
        want(S.Log.report(FindingKind::Btf, "a variable has no VAR",
                          Sym->Name + ": a variable in " + Reference.Source +
                              ", nothing in BTF"),
             WantedTypes{{{TypeKind::Variable, Sym->Name.str()}}});
  }
  Reference.reportMapTypes();
  if (S.View)
    S.View->Types.reportMapTypes();
}

} // namespace bpfhunt
