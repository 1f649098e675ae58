// Runs the BTF and CO-RE rules. Those that compare with the source come first,
// since they can name a defect; the kernel's rules then add what they left.

#include "harness/oracles/btf/TypeAudit.h"
#include "harness/readers/btf/WellFormed.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

/// Pairs the records that no variable, function or relocation leads to.
static void compareByName(const TypeSubject &S, TypeComparer &Reference) {
  for (auto [Id, T] : llvm::enumerate(S.Emitted.Types)) {
    if (S.Log.isCompared(Id) || T.Name.empty() || !(T.isRecord() || T.isEnum()))
      continue;
    ArrayRef<debug::TypeId> Named = Reference.typesNamed(T.Name);
    if (Named.size() == 1 && (T.isRecord() || T.Size))
      Reference.compare(T.Name, Named.front(), Id);
  }
}

/// Whether \p V is the compiler's fault and is not yet explained.
static bool isNews(const TypeSubject &S, const btf::Violation &V,
                   bool CanTellSource) {
  const TypeFindings &Log = S.Log;
  if (V.By == btf::Culprit::Kernel || Log.isBlamed(V.Record) ||
      Log.isBlamed(V.Through))
    return false;
  if (V.By == btf::Culprit::Compiler)
    return true;
  // What was compared is either faithful to the source or reported already.
  bool IsEntry = S.Emitted[V.Record].Kind == btf::TypeKind::DataSection;
  return CanTellSource && !Log.isCompared(IsEntry ? V.Through : V.Record);
}

/// A record whose size was cut is too small for its members.
static StringRef causeOf(const btf::Violation &V, const TypeSubject &S) {
  if (!V.Record)
    return S.causeInCodeRecords();
  const btf::Btf &Emitted = S.Emitted;
  const btf::Type &T = Emitted[V.Record];
  uint64_t Bytes = 0;
  for (const btf::Entry &E : T.Entries)
    Bytes += T.isRecord() ? Emitted.sizeOf(E.Type).value_or(0) : 0;
  return Bytes > TypeComparer::MaxBytes ? TypeComparer::TooLarge : "";
}

/// What is known of the record that should stand in place of \p Id.
static WantedTypes wellFormed(const btf::Btf &Emitted, btf::TypeId Id) {
  const btf::Type &T = Emitted[Id];
  WantedTypes Right{{{T.Kind, T.Name.str()}}, Id, /*IsReached=*/true};
  if (T.Kind == btf::TypeKind::Function)
    Right.Chain.push_back({btf::TypeKind::Prototype});
  if (!T.isRecord())
    return Right;
  auto &Members = Right.Chain[0].Parts.emplace();
  std::multimap<uint64_t, StringRef> ByOffset;
  for (const btf::Entry &E : T.Entries)
    ByOffset.emplace(E.Value, E.Name);
  for (auto [Offset, Name] : ByOffset)
    Members.push_back({Name.str(), Offset});
  return Right;
}

static void reportViolations(const TypeSubject &S, bool HasDebugInfo) {
  // Clang's debug info is sound, so in C a stray record is the backend's work,
  // unless it hangs below a difference that cut a comparison short.
  // For C++ it leaves out definitions that another unit is expected to have.
  bool CanTellSource = S.Made.Input.Lang == Language::C &&
                       !S.Made.Input.Object && !S.Made.Options.IsCxx &&
                       HasDebugInfo && !S.Log.reports();
  std::vector<btf::Violation> Violations = checkWellFormed(S.Emitted, S.Object);
  for (const btf::Violation &V : Violations)
    if (isNews(S, V, CanTellSource)) {
      Finding &F =
          S.Log.report(FindingKind::Btf, V.Rule, V.Detail, causeOf(V, S));
      if (V.Record)
        want(F, wellFormed(S.Emitted, V.Record));
    }
  if (Violations.empty())
    if (std::optional<StringRef> Name = btf::refusedByLibbpf(S.Object))
      S.Log.report(FindingKind::Btf, "libbpf refuses " + *Name,
                   "the section keeps the kernel's rules, yet libbpf will not "
                   "parse it");
}

/// The backend sets up its state for .BTF.ext only in a function that has debug
/// info. Code inlined into any other is recorded with the last one's, which
/// goes wrong in many ways.
StringRef TypeSubject::causeInCodeRecords() const {
  if (!Made.ir())
    return "";
  for (const ir::Function &F : Made.ir()->Functions)
    if (!F.HasDebugInfo && Symbols.named(F.Name) &&
        llvm::any_of(Made.ir()->inlinedInto(F.Name),
                     [](auto *Inlined) { return Inlined->HasDebugInfo; }))
      return "a function without debug info holds inlined code that has some";
  return "";
}

SourceView *TypeSubject::source(FindingKind Kind) const {
  const Artifact<ir::Program> &Source = Made.ir();
  if (!Source || Source->Lost.Declarations) {
    Log.resultFor(Kind).skip(
        {Source ? "a part of the IR is in a dialect that cannot be read"
                : Source.reason()});
    return nullptr;
  }
  if (!View)
    View.emplace(*Source, TypeComparer(Source->Info, "the IR", Log));
  return &*View;
}

/// DWARF may lack a record that only a relocation names, and that has taken the
/// place of its namesake in BTF.
static void blameNamesakes(const TypeSubject &S) {
  auto IsShared = [&](StringRef Path) {
    StringRef Name = Path.split('.').first;
    return !Name.empty() && S.Made.ir() &&
           llvm::count_if(S.Made.ir()->Info.Types, [&](const debug::Type &T) {
             return T.isRecord() && !T.IsDeclaration && T.Name == Name;
           }) > 1;
  };
  for (Finding &F : S.Log.resultFor(FindingKind::Btf).Findings)
    if (F.Cause.empty() && llvm::any_of(F.Places, IsShared))
      F.Cause = TypeComparer::Replaced;
}

TypeAudit::TypeAudit(Artifacts &Made, const debug::DebugInfo &Dwarf)
    : Log(*Made.btf(), Made.release()), Rules{Made,
                                              *Made.object(),
                                              *Made.btf(),
                                              Dwarf,
                                              SymbolIndex(*Made.object()),
                                              Log,
                                              View} {
  const TypeSubject &S = Rules;
  if (S.Object.findSection(".debug_info") && !Made.dwarf())
    Log.resultFor(FindingKind::Btf).skip({Made.dwarf().reason()});
  else if (Dwarf.LacksRows)
    Log.resultFor(FindingKind::Btf).skip({"the line table cannot be read"});

  // DWARF rounds and drops what only hand-written IR has, so there the IR's own
  // metadata is the reference.
  TypeComparer FromDwarf(Dwarf, "DWARF", Log);
  TypeComparer *Reference = nullptr;
  if (!Dwarf.Variables.empty() || !Dwarf.Functions.empty()) {
    if (Made.Input.Lang == Language::C || Made.Input.lacksIr())
      Reference = &FromDwarf;
    else if (SourceView *Ir = S.source(FindingKind::Btf))
      Reference = &Ir->Types;
  }
  if (Reference) {
    checkVariables(S, *Reference);
    checkFunctions(S, *Reference);
    checkFunctionNames(S);
    checkExterns(S, *Reference);
  }
  checkLines(S);
  Relocations = checkRelocations(S);
  if (Reference == &FromDwarf)
    blameNamesakes(S);
  // The root of a relocation may be a namesake that DWARF does not have, and of
  // the IR only the types that something leads to have been read.
  if (Reference == &FromDwarf && S.Emitted.Relocations.empty())
    compareByName(S, *Reference);
  reportViolations(S, Reference && (S.Emitted.Relocations.empty() || View));
}

TypeAudit &auditTypes(Subject &S) {
  if (S.Types)
    return *S.Types;
  // How DWARF is stored changes nothing in BTF, so the types of such a case are
  // judged on an object with plain DWARF.
  Artifacts *Made = &S.Made;
  if (Made->Options.EncodesDwarf && !Made->Input.Object) {
    Case Plain = Made->Input;
    for (Command &Stage : Plain.Pipeline)
      replaceFlags(Stage, Setting::DwarfEncoding);
    auto BtfOf = [](Artifacts &Of) {
      const Section *Types = Of.object()->findSection(".BTF");
      return Types ? Types->Data : "";
    };
    if (Artifacts &Other = Made->variant(std::move(Plain));
        Other.btf() && BtfOf(Other) == BtfOf(*Made))
      Made = &Other;
  }
  static const debug::DebugInfo None;
  S.Types =
      std::make_shared<TypeAudit>(*Made, Made->dwarf() ? *Made->dwarf() : None);
  return *S.Types;
}

/// An object of C with no debug info at all, although its flags ask for it.
static OracleResult judgeMissingDebugInfo(Artifacts &Made) {
  if (Made.Input.Lang == Language::C && !Made.Input.Object &&
      Made.Options.HasDebugInfo && Made.ir())
    for (const debug::Declaration &D : llvm::concat<const debug::Declaration>(
             Made.ir()->Info.Functions, Made.ir()->Info.Variables))
      if (D.IsDefinition && D.IsExternal &&
          Made.object()->findSymbol(D.LinkageName))
        return Finding{FindingKind::Btf, "the debug info is lost",
                       (D.Name + ": described in the IR, and the object has "
                                 "neither BTF nor DWARF")
                           .str()};
  return OracleResult::notApplicable("the object has no debug info");
}

/// Assembly states its own BTF. Only if a compiler wrote it is there DWARF too.
static bool hasHandWrittenBtf(Artifacts &Made) {
  return Made.Input.Lang == Language::Assembly &&
         (!Made.object()->findSection(".BTF") || !Made.dwarf() ||
          (Made.dwarf()->Functions.empty() && Made.dwarf()->Variables.empty()));
}

OracleResult judgeBtf(Subject &S) {
  if (hasHandWrittenBtf(S.Made))
    return OracleResult::notApplicable(
        "no compiler wrote BTF into this assembly");
  const BpfObject &Object = *S.Made.object();
  if (llvm::none_of(Object.sections(), [](const Section &One) {
        return One.Name == ".BTF" || One.Name.ends_with("debug_info");
      }))
    return judgeMissingDebugInfo(S.Made);
  if (!S.Made.btf())
    return Finding{FindingKind::Btf, S.Made.btf().reason(),
                   "the section cannot be read"};
  return auditTypes(S).Log.resultFor(FindingKind::Btf);
}

OracleResult judgeCore(Subject &S) {
  if (hasHandWrittenBtf(S.Made))
    return OracleResult::notApplicable(
        "no compiler wrote BTF into this assembly");
  if (!S.Made.btf())
    return Skip{"the BTF cannot be read"};
  if (S.Made.btf()->Relocations.empty())
    return OracleResult::notApplicable("the object has no CO-RE relocation");
  return auditTypes(S).Log.resultFor(FindingKind::Core);
}

} // namespace bpfhunt
