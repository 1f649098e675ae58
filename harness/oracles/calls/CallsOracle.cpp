// The oracle for CALL lines. A call that returns its stated value is done with
// after one run. Any other has to survive every innocent explanation before it
// is a finding.

#include "harness/oracles/Expectation.h"
#include "harness/oracles/Oracle.h"
#include "harness/oracles/calls/PatchSearch.h"
#include "harness/oracles/calls/RunOptions.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

using Form = ValueType::Form;

/// A loop is endless if it takes this many steps for each memory access that
/// the unoptimized host program needs to finish.
static constexpr uint64_t StepsPerHostAccess = 100, MostSteps = 100'000'000;
static constexpr uint64_t StepsWhenPatched = 20'000;

namespace {

class CallChecker {
public:
  explicit CallChecker(Subject &S)
      : S(S), Made(S.Made), Program(*Made.object()) {
    Options.MaxSteps = UsualSteps;
    if (Made.Options.Cpu)
      Options.Cpu = std::min(Made.Options.Cpu, Options.Cpu);
  }

  OracleResult checkAll();

private:
  Execution run(const Call &C, uint64_t MaxSteps = UsualSteps) const;
  bool returnsStatedValue(const Call &C) const;
  void check(size_t Index);
  bool isCallable(const Call &C);
  bool sourceExplains(const Call &C, const Execution &Run) const;
  void compare(size_t Index);
  void judgeTrap(const Call &C, const Execution &Run, bool HostRan);

  void refuse(Outcome As, StringRef Reason, const Call &C, const Twine &Why);
  void report(const Call &C, const Execution &Run, StringRef Rule,
              const Twine &What);
  void reportResult(const Call &C, const Execution &Run,
                    const Twine &Note = "");
  const Prototype &typeOf(const Call &C) const {
    return Options.Types->at(C.Function);
  }

  Subject &S;
  Artifacts &Made;
  Interpreter Program;
  InterpreterOptions Options;
  OracleResult Result;
  /// The calls that fail, with the values that they should return.
  std::vector<Call> Failing;
};

} // namespace

void CallChecker::refuse(Outcome As, StringRef Reason, const Call &C,
                         const Twine &Why) {
  Result.skip({Reason.str(), ("CALL: " + printCall(C) + ": " + Why).str(), As});
}

void CallChecker::report(const Call &C, const Execution &Run, StringRef Rule,
                         const Twine &What) {
  Failing.push_back(C);
  Finding F{.Kind = FindingKind::WrongCode,
            .Rule = Rule.str(),
            .Detail = (printCall({C.Function, C.Arguments}) + What).str(),
            .Symbols = {Run.Entered.begin(), Run.Entered.end()},
            .Places = {printCall({C.Function, C.Arguments})}};
  if (Run.Last)
    F.At = {Run.Last->first, Run.Last->second * SlotBytes};
  if (Run.Stopped == Trap::ClobberedRegister)
    want(F, Demand::RegistersAreWritten);
  else if (Run.Stopped == Trap::UnwrittenStack)
    want(F, Demand::StackIsWritten);
  else if (Run.Stopped != Trap::None)
    want(F, Demand::NoSuchInstruction);
  else if (Run.Last && C.Result && Run.Result != *C.Result)
    want(F, WantedResult{*C.Result & typeOf(C).Result.mask(), Run.Result});
  Result.add(std::move(F));
}

void CallChecker::reportResult(const Call &C, const Execution &Run,
                               const Twine &Note) {
  report(C, Run, "wrong result",
         formatv(" should return {0:x}, and returns {1:x}",
                 *C.Result & typeOf(C).Result.mask(), Run.Result) +
             Note);
}

Execution CallChecker::run(const Call &C, uint64_t MaxSteps) const {
  InterpreterOptions These = Options;
  These.MaxSteps = MaxSteps;
  Execution Run = Program.run(C, These);
  if (Run.Stopped != Trap::WrongCpu || !Options.Types)
    return Run;
  // A function may name a CPU of its own, and assembly takes any instruction.
  ir::Constructs Uses = Made.ir()->constructsIn(Run.Function);
  if (Uses.Cpu <= These.Cpu && !Uses.hasAny(ir::AsmCode))
    return Run;
  These.Cpu = InterpreterOptions().Cpu;
  return Program.run(C, These);
}

/// Without a prototype, all of r0 has to be the value.
bool CallChecker::returnsStatedValue(const Call &C) const {
  if (!C.Result)
    return false;
  Execution Run = run(C);
  uint64_t Mask = Options.Types ? typeOf(C).Result.mask() : ~uint64_t(0);
  return Run.Stopped == Trap::None && Run.Result == (*C.Result & Mask);
}

bool CallChecker::isCallable(const Call &C) {
  constexpr StringRef Misfit = "a CALL does not fit its function";
  const ir::Function *Written = Made.ir()->find(C.Function);
  const Symbol *Entry = Made.object()->findSymbol(C.Function);
  auto Type = Options.Types->find(C.Function);
  bool IsThere = Entry && Program.defines(C.Function);
  // The optimizer may change how a function is called if it sees every call.
  bool IsGlobal = IsThere && Entry->Binding != llvm::ELF::STB_LOCAL;
  if (!IsGlobal && Written && Written->IsExported)
    report(C, {}, "an exported function is lost",
           ": the source defines it, and the object does not export it");
  else if (!IsThere)
    refuse(Outcome::Invalid, Misfit, C,
           "the object has no function " + C.Function +
               (Made.Options.IsCxx ? "; in C++, make it extern \"C\"" : ""));
  else if (!IsGlobal)
    refuse(Outcome::Invalid, Misfit, C,
           C.Function + " is static; give it external linkage");
  else if (Type == Options.Types->end() || !Type->second.isScalar())
    refuse(Outcome::Unsupported, "a CALL cannot pass or take such a value", C,
           C.Function + " has no prototype of integers and pointers");
  else if (std::string Misuse = misuseOf(C, Type->second); !Misuse.empty())
    refuse(Outcome::Invalid, Misfit, C, Misuse);
  else
    return true;
  return false;
}

/// Whether the source asks for what the interpreter could not do.
bool CallChecker::sourceExplains(const Call &C, const Execution &Run) const {
  const ir::Program &Source = *Made.ir();
  ir::Constructs Uses = Source.constructsIn(Run.Function);
  ir::Constructs Anywhere = Source.constructsIn(C.Function);
  auto AsmHas = [&](ArrayRef<StringRef> Words) {
    return Uses.hasAny(ir::AsmPlacesCode) ||
           llvm::any_of(Words, [&](auto W) { return Uses.AsmWords.count(W); });
  };
  switch (Run.Stopped) {
  case Trap::UnknownCallee:
    if (!StringRef(Run.Symbol).starts_with(HelperPrefix))
      return Source.Externs.contains(Run.Symbol) || AsmHas({Run.Symbol}) ||
             Source.asksForLibraryCall(Run.Symbol, Uses);
    return AsmHas({"call", "callx"}) ||
           (Uses.hasAny(ir::IndirectCall) &&
            (Anywhere.hasAny(ir::IntegerAsPointer) ||
             llvm::any_of(C.Arguments, [&](const Argument &A) {
               return helperName(A.Value) == Run.Symbol;
             })));
  case Trap::ExternVariable:
    return Source.Externs.contains(Run.Symbol) || AsmHas({Run.Symbol}) ||
           Source.asksForLibraryCall(Run.Symbol, Uses);
  case Trap::LoaderInstruction:
    return Uses.hasAny(ir::LoaderIntrinsic | ir::AddressSpace) ||
           AsmHas({"skb", "ld_pseudo", "addr_space_cast", "call"});
  case Trap::StackArgument:
    return AsmHas({"r11"});
  case Trap::ForeignCast:
    return Anywhere.hasAny(ir::AddressSpace) || AsmHas({"addr_space_cast"});
  case Trap::DeepCalls:
  case Trap::OutOfSteps:
    // Without these, every run is short.
    return Anywhere.hasAny(ir::Loop | ir::IndirectBranch | ir::IndirectCall |
                           ir::LargeCopy | ir::AsmCode) ||
           llvm::any_of(Source.inlinedInto(C.Function),
                        [](auto *F) { return !F->Callees.empty(); });
  default:
    return Run.Stopped == Trap::Unsupported;
  }
}

void CallChecker::judgeTrap(const Call &C, const Execution &Run, bool HostRan) {
  if (followsFromObject(Run, S.SoFar))
    return Result.skip({.Reason = "the object is malformed",
                        .Detail = Run.Detail,
                        .IsAccountedFor = true});
  // The host has shown how long the call takes, and that it stays in bounds.
  bool IsOverdue = HostRan && Run.Stopped == Trap::OutOfSteps;
  if (!IsOverdue && sourceExplains(C, Run))
    return refuse(Outcome::Unsupported, "the interpreter cannot run a call", C,
                  Run.Detail);
  bool GivesWildPointer =
      llvm::any_of(llvm::zip(C.Arguments, typeOf(C).Parameters), [](auto Pair) {
        auto [A, Parameter] = Pair;
        return A.Kind == Argument::Form::Integer && Parameter.isPointer();
      });
  if (!HostRan && (Run.Stopped == Trap::PastArgument ||
                   (Run.Stopped == Trap::OutOfBounds && GivesWildPointer)))
    return refuse(Outcome::Invalid, "a CALL passes too small a buffer", C,
                  Run.Detail + "; pass a buffer that is large enough");
  bool NeverCasts =
      Run.Stopped == Trap::UncastArena && !Made.supports(Capability::ArenaCast);
  report(C, Run, nameOf(Run.Stopped),
         ": " + Run.Detail + (NeverCasts ? " (this release never casts)" : ""));
  // Only one pass inserts the casts.
  if (Run.Stopped == Trap::UncastArena)
    Result.Findings.back().Cause = Result.Findings.back().Rule;
}

void CallChecker::compare(size_t Index) {
  using Status = Reference::Status;
  const Call &C = Made.Input.Calls[Index];
  auto RefuseAs = [&](const Reference &Host, StringRef Advice = "") {
    if (Host.Kind == Status::Undefined)
      refuse(Outcome::Invalid, "a call has undefined behaviour", C,
             Host.Reason);
    else
      refuse(Outcome::Unsupported, "the host gives no value for a call", C,
             Host.Reason + Advice);
  };
  // The host runs all calls at once, and one that it cannot vouch for must not
  // hide the others.
  Artifacts *Asked = &Made;
  if (Made.Input.Calls.size() > 1 &&
      Made.host(Scrutiny::Sanitized).Kind == Status::Undefined) {
    Case Alone = Made.Input;
    Alone.Calls = {C};
    Asked = &Made.variant(std::move(Alone));
    Index = 0;
  }
  const Reference *Host = &Asked->host(Scrutiny::Sanitized);
  if (Host->Kind == Status::Undefined)
    return RefuseAs(*Host);
  bool HostRan = Host->Kind == Status::Known;
  if (!C.Result && !HostRan) {
    // A function that returns nothing can still be seen to skip a cast.
    Execution Run = run(C);
    if (typeOf(C).Result.Kind != Form::Void ||
        (Run.Stopped != Trap::None && Run.Stopped != Trap::UncastArena))
      RefuseAs(*Host, "; state the value with ==");
    else if (Run.Stopped == Trap::UncastArena)
      judgeTrap(C, Run, HostRan);
    return;
  }

  HostValue OnHost = HostRan ? Host->Values[Index] : HostValue();
  uint64_t Enough =
      HostRan ? UsualSteps + OnHost.Accesses * StepsPerHostAccess : MostSteps;
  Execution Run = run(C, std::min(Enough, MostSteps));
  Call Stated{C.Function, C.Arguments,
              C.Result.value_or(OnHost.Result) & typeOf(C).Result.mask()};
  bool CallsDiffer = !C.Result && Run.Observed != OnHost.Observed;
  if (Run.Stopped == Trap::None && Run.Result == Stated.Result && !CallsDiffer)
    return;
  if (!C.Result &&
      (Host = &Asked->host(Scrutiny::CrossChecked))->Kind != Status::Known)
    return RefuseAs(*Host);
  if (!C.Result && Made.dependsOnMacrosOfBuild())
    return RefuseAs(
        {Status::Inexpressible,
         "the code depends on predefined macros that differ on the host"},
        "; state the value with ==");

  if (Run.Stopped != Trap::None)
    judgeTrap(Stated, Run,
              HostRan &&
                  (Run.Stopped != Trap::OutOfSteps || Enough < MostSteps));
  else if (Run.Result == Stated.Result && Host->CallsAreFixed)
    report(Stated, Run, "wrong calls of extern functions",
           " does not call the same extern functions and helpers, with the "
           "same arguments, as on the host");
  else if (Run.Result == Stated.Result)
    return;
  else if (HostRan && Run.Observed && OnHost.Result == Run.Result)
    refuse(Outcome::Unsupported, "a stated value needs the real helpers", C,
           formatv("it returns {0:x} on the host too, where helpers and extern "
                   "functions are only stand-ins",
                   Run.Result));
  else
    reportResult(
        Stated, Run,
        HostRan && OnHost.Result != Stated.Result
            ? formatv(" (on the host it returns {0:x})", OnHost.Result).str()
            : "");
}

void CallChecker::check(size_t Index) {
  const Call &C = Made.Input.Calls[Index];
  if (!Options.Types) {
    // Prototypes cost a compile, which a call that is known to fit can spare.
    if ((S.Options.TrustsCalls || !Made.ir()) && returnsStatedValue(C))
      return;
    if (!Made.ir())
      return refuse(Outcome::Unsupported, Made.ir().reason(), C,
                    Made.ir().reason());
    unsigned Cpu = Options.Cpu;
    Options = runOptionsFor(Made);
    Options.Cpu = Cpu;
  }
  if (!isCallable(C) || returnsStatedValue(C))
    return;
  if (!S.Options.TrustsCalls || !C.Result)
    return compare(Index);
  if (Execution Run = run(C); Run.Stopped == Trap::None)
    reportResult(C, Run);
  else if (Run.Stopped == Trap::OutOfSteps)
    compare(Index);
  else
    judgeTrap(C, Run, /*HostRan=*/true);
}

OracleResult CallChecker::checkAll() {
  for (size_t Index = 0; Index < Made.Input.Calls.size(); ++Index)
    check(Index);
  if (llvm::all_of(Failing, [&](const Call &C) {
        return !C.Result || !Program.defines(C.Function) ||
               returnsStatedValue(C);
      }))
    return std::move(Result);
  // Failing calls come first, since they rule out most changes.
  for (const Call &C : Made.Input.Calls)
    if (auto Type = Options.Types->find(C.Function);
        Type != Options.Types->end() && returnsStatedValue(C))
      Failing.push_back(C);
  if (llvm::any_of(Failing, [](const Call &C) { return !C.Result; }))
    return std::move(Result);
  // A patch may use any instruction, so it explains no call that fails only for
  // the CPU.
  Options.Cpu = InterpreterOptions().Cpu;
  Options.MaxSteps = StepsWhenPatched;
  Patch Mend = findPatch(
      *Made.object(), S.Options.TriesAnyPatch, [&](const BpfObject &Changed) {
        Interpreter Patched(Changed);
        return llvm::all_of(Failing, [&](const Call &C) {
          Execution Run = Patched.run(C, Options);
          return Run.Stopped == Trap::None &&
                 Run.Result == (*C.Result & typeOf(C).Result.mask());
        });
      });
  for (Finding &F : Result.Findings)
    F.Mend = Mend;
  return std::move(Result);
}

OracleResult judgeCalls(Subject &S) {
  if (S.Made.Input.Calls.empty())
    return OracleResult::notApplicable("the case has no CALL line");
  return CallChecker(S).checkAll();
}

} // namespace bpfhunt
