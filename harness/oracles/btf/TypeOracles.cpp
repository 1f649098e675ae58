// Runs the BTF and CO-RE rules. Those that compare with the source come first,
// since they can name a defect; the kernel's rules then add what they left.

#include "harness/btf/WellFormed.h"
#include "harness/oracles/core/CoreRules.h"
#include "harness/support/Text.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

/// Pairs the records that no variable, function or relocation leads to.
static void compareByName(const TypeSubject &S, TypeComparer &Reference) {
  for (auto [Id, T] : llvm::enumerate(S.Emitted.Types)) {
    if (S.Book.isCompared(Id) || T.Name.empty() ||
        !(T.isRecord() || T.isEnum()))
      continue;
    ArrayRef<debug::TypeId> Named = Reference.typesNamed(T.Name);
    if (Named.size() == 1 && (T.isRecord() || T.Size))
      Reference.compare(T.Name, Named.front(), Id);
  }
}

/// Whether \p V is the compiler's fault and is not yet explained.
static bool isNews(const TypeSubject &S, const btf::Violation &V,
                   bool CanTellSource) {
  const Ledger &Book = S.Book;
  if (V.By == btf::Culprit::Kernel || Book.isBlamed(V.Record) ||
      Book.isBlamed(V.Through))
    return false;
  if (V.By == btf::Culprit::Compiler)
    return true;
  // What was compared is either faithful to the source or reported already.
  bool IsEntry = S.Emitted[V.Record].Is == btf::TypeKind::DataSection;
  return CanTellSource && !Book.isCompared(IsEntry ? V.Through : V.Record);
}

/// A record whose size was cut is too small for its members.
static StringRef causeOf(const btf::Violation &V, const btf::Btf &Emitted) {
  const btf::Type &T = Emitted[V.Record];
  bool IsHuge = T.isRecord() && llvm::any_of(T.Entries, [&](const auto &E) {
                  return Emitted.sizeOf(E.Type) > TypeComparer::MaxBytes;
                });
  return IsHuge ? TypeComparer::TooLarge : "";
}

static void reportViolations(const TypeSubject &S, bool HasDebugInfo) {
  // Clang's debug info is sound, so in C a stray record is the backend's work,
  // unless it hangs below a difference that cut a comparison short.
  // For C++ it leaves out definitions that another unit is expected to have.
  bool CanTellSource = S.Input.Lang == Language::C && !S.Input.hasFlag("c++") &&
                       HasDebugInfo && !S.Book.reports();
  std::vector<btf::Violation> Violations = checkWellFormed(S.Emitted, S.Object);
  for (const btf::Violation &V : Violations)
    if (isNews(S, V, CanTellSource))
      S.Book.report(Kind::Btf, V.Rule, V.Detail, causeOf(V, S.Emitted));
  if (Violations.empty())
    if (std::optional<StringRef> Name = btf::refusedByLibbpf(S.Object))
      S.Book.report(Kind::Btf, "libbpf refuses " + *Name,
                    "the section keeps the kernel's rules, yet libbpf will not "
                    "parse it");
}

/// The backend sets up its state for .BTF.ext only in a function that has debug
/// info. Code inlined into any other is recorded with the last one's, which
/// goes wrong in many ways.
static void blameUndescribedFunctions(const TypeSubject &S, Verdict &V) {
  if (!StringRef(S.Input.Source).contains("nodebug"))
    return;
  llvm::DenseSet<debug::Place> Described;
  for (const btf::FunctionRecord &Record : S.Emitted.Functions)
    Described.insert(Record.At.key());
  if (llvm::none_of(S.Object.symbols(), [&](const Symbol &Sym) {
        return Sym.Type == llvm::ELF::STT_FUNC && Sym.Size &&
               !Described.contains({Sym.SectionIndex, Sym.Value});
      }))
    return;
  for (Finding &F : V.Findings)
    if (containsAny(F.Signature,
                    {"line record", ".BTF.ext record", ".BTF has no",
                     "a relocated program", "is on no instruction"}))
      F.Cause =
          "a function without debug info holds inlined code that has some";
}

/// DWARF shows _Atomic only from version 5 on, so before it a map's wrapping
/// looks plainer than it is.
static void blameHiddenAtomic(const Case &C, Verdict &V) {
  if (!C.hasFlag("-gdwarf-4") || !StringRef(C.Source).contains("_Atomic"))
    return;
  for (Finding &F : V.Findings)
    if (StringRef(F.Signature).starts_with(Demand::MapForward))
      F.Cause = (Demand::MapForward + Demand::BehindAtomic).str();
}

Error judgeTypes(const Subject &In, Verdict &V) {
  if (!In.Object.findSection(".BTF") && !In.Object.findSection(".debug_info"))
    return Error::success();
  Expected<btf::Btf> Emitted = btf::Btf::read(In.Object);
  if (!Emitted) {
    V.add({Kind::Btf, toString(Emitted.takeError()),
           "the section cannot be read"});
    return Error::success();
  }
  Ledger Book(*Emitted, In.Compile.toolchain().Release, V);
  debug::DebugInfo Dwarf = debug::readDwarf(In.Object);
  SymbolIndex Symbols(In.Object);

  Error Failure = Error::success();
  std::optional<std::unique_ptr<frontend::Program>> Program;
  std::optional<SourceView> View;
  auto Source = [&]() -> SourceView * {
    // Without DWARF, the compiler dropped the debug info or none was asked for.
    if (!Program && In.Object.findSection(".debug_info")) {
      Program.emplace();
      Failure = llvm::joinErrors(
          std::move(Failure),
          frontend::readProgram(In.Input, In.Compile).moveInto(*Program));
      if (*Program)
        View.emplace(**Program, TypeComparer((*Program)->Info, "the IR", Book));
    }
    return View ? &*View : nullptr;
  };
  TypeSubject S{In.Input, In.Object, *Emitted, Dwarf, Symbols, Book, Source};

  // DWARF rounds and drops what only hand-written IR has, so there the IR's own
  // metadata is the reference.
  TypeComparer FromDwarf(Dwarf, "DWARF", Book);
  TypeComparer *Reference = nullptr;
  if (!Dwarf.Variables.empty() || !Dwarf.Functions.empty()) {
    if (In.Input.Lang == Language::C)
      Reference = &FromDwarf;
    else if (SourceView *Ir = Source())
      Reference = &Ir->Types;
  }
  if (Reference) {
    checkVariables(S, *Reference);
    checkFunctions(S, *Reference);
    checkExterns(S, *Reference);
  }
  checkLines(S);
  CoreSummary Summary = checkRelocations(S, In.Compile.toolchain().Release);
  // The root of a relocation may be a namesake that DWARF does not have, and of
  // the IR only the types that something leads to have been read.
  if (Reference == &FromDwarf && Emitted->Relocations.empty())
    compareByName(S, *Reference);
  reportViolations(S, Reference && (Emitted->Relocations.empty() || View));

  Error Moved = Failure || In.Input.Relocate.empty() || !In.wants(Kind::Core)
                    ? Error::success()
                    : checkRelocated(In, S, Summary);
  blameUndescribedFunctions(S, V);
  blameHiddenAtomic(In.Input, V);
  return llvm::joinErrors(std::move(Failure), std::move(Moved));
}

} // namespace bpfhunt
