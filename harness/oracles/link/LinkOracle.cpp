// Two units mean the same after libbpf's linker, and after LLVM's linker and
// one code generation, as they did apart.

#include "harness/oracles/Expectation.h"
#include "harness/oracles/Oracle.h"
#include "harness/oracles/calls/RunOptions.h"
#include "harness/oracles/compile/FurtherCompile.h"
#include "harness/oracles/link/Meaning.h"
#include "harness/oracles/link/Units.h"
#include "harness/oracles/object/ObjectRules.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

static constexpr StringRef ByLibbpf = "libbpf's linker", ByLlvm = "llvm-link";

namespace {
class LinkChecker {
public:
  explicit LinkChecker(const Units &Both) : Both(Both) {}
  OracleResult check();

private:
  void report(FindingKind Kind, const Twine &Rule, const Twine &Detail) {
    Result.add({Kind, Rule.str(), Detail.str(), Rule.str()});
  }
  bool checkSharedSymbols();
  Artifacts *linkByLibbpf();
  Artifacts *linkByLlvm();
  void compareResults(Artifacts &Linked, StringRef Linker);
  void compareLinkers(Artifacts &OfLibbpf, Artifacts &OfLlvm);

  const Units &Both;

  OracleResult Result;
};
} // namespace

/// Returns whether the sources can be linked at all.
bool LinkChecker::checkSharedSymbols() {
  auto IsStrong = [](const Symbol *S) {
    return S && S->Binding == llvm::ELF::STB_GLOBAL && !S->Undefined;
  };
  for (const Symbol &S : Both.First.object()->symbols()) {
    if (!IsStrong(&S) || !IsStrong(Both.Second.object()->findSymbol(S.Name)))
      continue;
    StringRef Sort = madeUpSortOf(S.Name);
    if (Sort.empty() || !Both.First.ir() ||
        Both.First.ir()->Uses.AsmWords.count(S.Name)) {
      Result.skip({.Reason = "both units define one symbol",
                   .Detail = S.Name.str(),
                   .IsAccountedFor = true});
      return false;
    }
    report(FindingKind::Object,
           "two units cannot be linked, since the symbol of a " + Sort +
               " is global",
           "the compiler defines " + S.Name + " in both");
    Result.Findings.back().Symbols.push_back(S.Name.str());
    want(Result.Findings.back(), Demand::SymbolIsLocal);
  }
  return true;
}

Artifacts *LinkChecker::linkByLibbpf() {
  if (!Result.Findings.empty())
    return nullptr;
  // libbpf reads only the host's byte order, and resolves symbols by their BTF.
  if (Both.First.object()->byteOrder() != llvm::endianness::native ||
      Both.First.btf()->Types.size() == 1 ||
      Both.Second.btf()->Types.size() == 1) {
    Result.skip(
        {.Reason =
             "libbpf links only objects with BTF, in the host's byte order",
         .IsAccountedFor = true});
    return nullptr;
  }
  Artifacts &Linked = linkObjects(Both.First, Both.Second);
  if (Linked.btf())
    return &Linked;
  // It has limits of its own. What the compiler owes it, such as a FUNC for
  // each symbol, is a rule of the oracle for BTF.
  Result.skip(
      {.Reason = "libbpf's linker refuses the units",
       .Detail = oneLine(
           StringRef(Linked.compilation().Process.Stderr).split('\n').first),
       .IsAccountedFor = true});
  return nullptr;
}

Artifacts *LinkChecker::linkByLlvm() {
  Artifacts &Linked = linkModules({&Both.First, &Both.Second});
  if (Linked.btf())
    return &Linked;
  if (skipIfStopped(Linked, Result))
    return nullptr;
  std::string Complaint = complaintOf(Linked);
  if (!linkModules(&Both.First).btf() || !linkModules(&Both.Second).btf())
    Result.skip({"a unit does not compile by way of its bitcode", Complaint});
  else if (Linked.Input.Pipeline[0].Program == Tool::IrLinker ||
           (Both.First.ir()->Uses.hasAny(ir::AsmCode) &&
            readCrashLog(Linked.compilation().Process.Stderr).ErrorHasLocation))
    // The sources disagree, or their assembly defines one label twice.
    Result.skip({.Reason = "the modules do not fit together",
                 .Detail = Complaint,
                 .IsAccountedFor = true});
  else
    report(FindingKind::Object,
           "the code generator fails after " + ByLlvm + ": " +
               fatalFinding(Complaint).Rule,
           "each unit compiles by itself, and of the two together: " +
               Complaint);
  return nullptr;
}

static Execution run(Artifacts &Made, const Call &C, Artifacts &Unit) {
  return Interpreter(*Made.object()).run(C, runOptionsFor(Unit));
}

static bool isSame(const Execution &A, const Execution &B) {
  return A.Stopped == B.Stopped && A.Result == B.Result;
}

static std::string describe(const Execution &Run) {
  return Run.Stopped == Trap::None ? formatv("returns {0:x}", Run.Result).str()
                                   : "stops: " + Run.Detail;
}

/// Twins do not call each other, so a stated value still holds for both.
void LinkChecker::compareResults(Artifacts &Linked, StringRef Linker) {
  // The compiler calls a library routine by its own name, even in the twin.
  for (const Symbol &Wanted : Both.Second.object()->symbols())
    if (const Symbol *Offered = Both.First.object()->findSymbol(Wanted.Name);
        Wanted.Undefined && Offered && !Offered->Undefined)
      return Result.skip({.Reason = "the twin calls a routine of the case",
                          .IsAccountedFor = true});
  for (Call C : Both.First.Input.Calls)
    for (Artifacts *Unit : {&Both.First, &Both.Second}) {
      if (Unit == &Both.Second)
        C.Function += *Both.Suffix;
      Execution Apart = run(*Unit, C, *Unit);
      if (Apart.Stopped != Trap::None || Apart.Result != C.Result)
        continue;
      if (Execution Together = run(Linked, C, *Unit);
          !isSame(Apart, Together) && Together.Stopped != Trap::Unsupported)
        report(FindingKind::WrongCode,
               "a call gives another result after " + Linker,
               printCall(C) + " holds in its unit; once linked, it " +
                   describe(Together));
    }
}

/// Parts call each other, so neither says by itself what a call returns.
void LinkChecker::compareLinkers(Artifacts &OfLibbpf, Artifacts &OfLlvm) {
  for (const Call &C : Both.First.Input.Calls) {
    Execution A = run(OfLibbpf, C, Both.First), B = run(OfLlvm, C, Both.First);
    if (isSame(A, B))
      continue;
    // A result that changes with the order of the units rests on an address.
    Artifacts &Swapped = linkObjects(Both.Second, Both.First);
    if (!Swapped.object() || !isSame(A, run(Swapped, C, Both.First)))
      Result.skip({.Reason = "a call depends on the order of the units",
                   .IsAccountedFor = true});
    else
      report(FindingKind::WrongCode,
             "a call gives one result after " + ByLibbpf +
                 " and another after " + ByLlvm,
             printCall({C.Function, C.Arguments}) + " " + describe(A) +
                 " after the first, and " + describe(B) + " after the second");
  }
}

OracleResult LinkChecker::check() {
  if (!Both.First.ir())
    return Skip{Both.First.ir().reason()};
  if (!Both.Second.btf())
    return Skip{.Reason = Both.Suffix
                              ? "the case does not compile under other names"
                              : "the second part does not compile",
                .Detail = complaintOf(Both.Second),
                .IsAccountedFor = Both.Suffix.has_value()};
  if (!checkSharedSymbols())
    return std::move(Result);
  Artifacts *OfLibbpf = linkByLibbpf(), *OfLlvm = linkByLlvm();

  for (auto [Linked, Linker] :
       {std::pair(OfLibbpf, ByLibbpf), {OfLlvm, ByLlvm}}) {
    if (!Linked)
      continue;
    size_t Earlier = Result.Findings.size();
    for (Artifacts *Unit : {&Both.First, &Both.Second})
      compareDefinitions(*Unit, *Linked, Linker, Result);
    if (Both.Suffix)
      compareResults(*Linked, Linker);
    if (Linked == OfLibbpf)
      for (Finding &F : llvm::drop_begin(Result.Findings, Earlier))
        want(F, Demand::SameAfterObjectLinker);
  }
  if (!Both.Suffix && OfLibbpf && OfLlvm)
    compareLinkers(*OfLibbpf, *OfLlvm);
  return std::move(Result);
}

OracleResult judgeLinked(Subject &S) {
  const Case &Input = S.Made.Input;
  if (Input.Lang != Language::C || Input.Pipeline.size() > 1 || Input.Object)
    return OracleResult::notApplicable(
        "only one clang command on C makes two units");
  if (!S.Made.btf())
    return Skip{.Reason = "the BTF cannot be read", .IsAccountedFor = true};
  Units Both = unitsOf(S.Made);
  OracleResult Result = LinkChecker(Both).check();
  // What is wrong in a unit may come out in another way each time it is made.
  if (std::erase_if(Result.Findings, [&](const Finding &F) {
        return (F.Kind == FindingKind::WrongCode ||
                F.Kind == FindingKind::Btf) &&
               S.SoFar.find(F.Kind);
      }))
    Result.skip(
        {.Reason = "a unit is faulty by itself", .IsAccountedFor = true});
  return Result;
}

} // namespace bpfhunt
