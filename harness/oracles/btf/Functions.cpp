// FUNCs against the debug info.

#include "harness/oracles/btf/TypeRules.h"

namespace bpfhunt {

using btf::TypeKind;
using debug::Declaration;

/// Reports parameters that lost or changed their names. Returns false if all
/// are lost: their tags hang on the same nodes, and go with them.
static bool compareParameterNames(const TypeSubject &S, StringRef Source,
                                  StringRef Function, const debug::Type &From,
                                  const btf::Type &To) {
  bool AllNameless = llvm::all_of(
      To.Entries, [](const btf::Entry &E) { return E.Name.empty(); });
  for (auto [Parameter, Entry] : llvm::zip(From.Parts, To.Entries)) {
    if (Parameter.Name.empty() || Parameter.Name == Entry.Name || !Entry.Type)
      continue;
    Finding &F =
        S.Log.report(FindingKind::Btf,
                     AllNameless ? "a function's parameters have no names"
                                 : "a parameter has another name",
                     formatv("{0}: parameter '{1}' in {2}, '{3}' in BTF",
                             Function, Parameter.Name, Source, Entry.Name));
    WantedRecord Right{TypeKind::Prototype};
    Right.Parts.emplace();
    for (const debug::Part &Each : From.Parts)
      Right.Parts->push_back({Each.Name.str()});
    want(F, WantedTypes{.Chain = {{TypeKind::Function, Function.str()}, Right},
                        .IsReached = true});
    return !AllNameless;
  }
  return true;
}

void compareFunction(const TypeSubject &S, TypeComparer &Reference,
                     const Declaration &D, btf::TypeId Id,
                     bool KnowsParameterTags) {
  const btf::Type &Function = S.Emitted[Id];
  const debug::Type &From = Reference.Wanted[D.Type];
  const btf::Type &To = S.Emitted[Function.Target];
  S.Log.markCompared(Id);
  // A C++ function has its plain name, not its symbol's.
  if (Function.Name != D.Name && Function.Name != D.LinkageName)
    S.Log.report(FindingKind::Btf, "a FUNC has another name",
                 formatv("'{0}' in {1}, '{2}' in BTF", D.Name, Reference.Source,
                         Function.Name));
  if (D.IsDefinition && !S.Log.IsFirstFormat &&
      Function.Extra != (D.IsExternal ? btf::Global : btf::Static))
    S.Log.report(FindingKind::Btf, "a FUNC has the wrong linkage",
                 formatv("{0}: {1} in {2}, linkage {3} in BTF", D.Name,
                         D.IsExternal ? "global" : "static", Reference.Source,
                         Function.Extra));
  if (From.Kind == debug::Form::Typedef) {
    Finding &F = S.Log.report(
        FindingKind::Btf, "a function declared by a typedef has no prototype",
        formatv("{0}: the typedef '{1}' in {2}, read as if it were a prototype",
                D.Name, From.Name, Reference.Source));
    // The verifier of IR refuses such a declaration, and clang does not run it.
    F.InFrontEnd = S.Made.Input.Lang == Language::C;
    debug::TypeId Prototype = Reference.Wanted.strip(D.Type);
    want(F, WantedTypes{{{TypeKind::Function, Function.Name.str()},
                         Reference.recordFor(Prototype),
                         Reference.recordFor(Reference.Wanted[Prototype].Base)},
                        Function.Target});
    S.Log.blame(Id);
    if (To.Kind == TypeKind::Prototype)
      S.Log.blame(Function.Target);
  }
  // The kernel's rules speak for a FUNC without a prototype.
  if (From.Kind != debug::Form::Prototype || To.Kind != TypeKind::Prototype)
    return;

  // From LLVM 23 on, BTF shows what the optimizer left of a prototype, and a
  // record that is returned through a pointer is not returned.
  bool LostResult = From.Base && !To.Target;
  if ((D.IsRewritten &&
       (LostResult || To.Entries.size() < From.Parts.size())) ||
      (LostResult && Reference.Wanted.stripped(From.Base).isRecord())) {
    S.Log.markCompared(Function.Target);
    return;
  }
  Reference.compare(D.Name, D.Type, Function.Target);

  // An extern's parameters are nameless by design.
  if (From.Parts.size() != To.Entries.size() ||
      (D.IsDefinition &&
       !compareParameterNames(S, Reference.Source, D.Name, From, To)))
    KnowsParameterTags = false;
  SmallVector<const debug::Part *> Parameters(To.Entries.size());
  for (size_t I = 0; KnowsParameterTags && I < Parameters.size(); ++I)
    Parameters[I] = &From.Parts[I];
  Reference.compareTags(D.Name, Id,
                        D.IsDefinition ? "a function" : "an extern function",
                        D.DeclTags, Parameters);
}

/// DWARF leaves out parameters that have no variable, so the IR decides where
/// the counts differ. Only DWARF knows what the optimizer changed.
static void compareDefinition(const TypeSubject &S, TypeComparer &Reference,
                              Declaration D, const Symbol &Sym,
                              btf::TypeId Id) {
  const btf::Type &Prototype = S.Emitted[S.Emitted[Id].Target];
  if (&Reference.Wanted != &S.Dwarf) {
    for (const Declaration &Compiled : S.Dwarf.Functions)
      if (Compiled.At == debug::Place(Sym.SectionIndex, Sym.Value))
        D.IsRewritten |= Compiled.IsRewritten;
  } else if (size_t InDwarf = S.Dwarf[D.Type].Parts.size();
             InDwarf < Prototype.Entries.size() ||
             (InDwarf > Prototype.Entries.size() && !D.IsRewritten)) {
    if (SourceView *Ir = S.source(FindingKind::Btf))
      for (Declaration InIr : Ir->Program.Info.Functions)
        if (InIr.LinkageName == Sym.Name) {
          InIr.IsRewritten = D.IsRewritten;
          compareFunction(S, Ir->Types, InIr, Id, /*KnowsParameterTags=*/true);
        }
    return;
  }
  compareFunction(S, Reference, D, Id, /*KnowsParameterTags=*/true);
}

void checkFunctions(const TypeSubject &S, TypeComparer &Reference) {
  // An empty function shares its place with the next, whose record comes last.
  std::map<debug::Place, btf::TypeId> Records;
  for (const btf::FunctionRecord &Record : S.Emitted.Functions)
    Records[Record.At.key()] = Record.Type;

  for (const Declaration &D : Reference.Wanted.Functions) {
    const Symbol *Sym = D.IsDefinition ? S.Symbols.of(D) : nullptr;
    if (!Sym || !Sym->Size)
      continue;
    auto Found = Records.find({Sym->SectionIndex, Sym->Value});
    if (Found == Records.end()) {
      if (Reference.Wanted[D.Type].Kind == debug::Form::Prototype)
        S.Log.report(FindingKind::Btf, "a function has no function record",
                     Sym->Name + ": a function in " + Reference.Source +
                         ", nothing in .BTF.ext");
    } else if (S.Emitted[Found->second].Kind == TypeKind::Function) {
      compareDefinition(S, Reference, D, *Sym, Found->second);
    }
  }
}

} // namespace bpfhunt
