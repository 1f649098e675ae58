// A call that returns its stated value is done with after one run. Any other
// has to survive every innocent explanation before it is a finding.

#include "harness/oracles/code/Calls.h"

#include "harness/oracles/code/Mends.h"

#include "harness/oracles/code/Prototypes.h"
#include "harness/oracles/code/Reference.h"
#include "harness/toolchain/Probes.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

using Form = ValueType::Form;

/// A loop is endless if it takes this many steps for each memory access that
/// the unoptimized host program needs to finish.
static constexpr uint64_t StepsPerHostAccess = 100;
static constexpr uint64_t UsualSteps = 2'000'000, MostSteps = 100'000'000;

InterpreterOptions interpreterOptionsFor(const Case &C) {
  InterpreterOptions Options;
  Options.MaxSteps = UsualSteps;
  StringRef Cpu = C.flagValue("-mcpu=").value_or("");
  StringRef Source = C.Source;
  // A function may name a CPU of its own, machine IR is already selected, and
  // the assembler takes any instruction.
  bool MayExceedCpu = Source.contains("target-cpu") ||
                      Source.contains("target(") || C.Lang == Language::MIR ||
                      Source.contains("asm");
  if (!MayExceedCpu && llvm::is_contained({"v1", "v2", "v3"}, Cpu))
    Options.Cpu = Cpu.back() - '0';
  return Options;
}

std::string misuseOf(const Call &C, const Prototype &Type) {
  if (C.Arguments.size() != Type.Parameters.size())
    return formatv("{0} takes {1} argument(s)", C.Function,
                   Type.Parameters.size());
  if (C.Result && Type.Result.Is == Form::Void)
    return C.Function + " returns nothing";
  for (auto [Index, A, Parameter] :
       llvm::enumerate(C.Arguments, Type.Parameters)) {
    if (A.Is == Argument::Form::Integer)
      continue;
    bool WantsArena = Parameter.Is == Form::ArenaPointer;
    if (Parameter.Bits < 64)
      return formatv("argument {0} must be an integer", Index + 1);
    if (Parameter.isPointer() && WantsArena != (A.Is == Argument::Form::Arena))
      return formatv("argument {0} must be {1}:HEX", Index + 1,
                     WantsArena ? "arena" : "bytes");
  }
  return "";
}

namespace {
class CallChecker {
public:
  explicit CallChecker(const Subject &S)
      : S(S), Program(S.Object), Options(interpreterOptionsFor(S.Input)),
        Types(S.Input.Lang == Language::C ? guessCPrototypes(S.Input.Source)
                                          : readIRPrototypes(S.Input.Source)),
        TypesAreExact(S.Input.Lang != Language::C) {
    Options.Types = &Types;
  }

  Expected<CallCheck> check(size_t Index);
  /// Sets the Mend of the findings among \p Checks.
  void mend(llvm::MutableArrayRef<CallCheck> Checks) const;

private:
  bool returnsStatedValue(const Call &C) const;
  std::optional<CallCheck> refuseCall(const Call &C) const;
  std::optional<CallCheck> compareOnTrust(const Call &C) const;
  Expected<CallCheck> compare(size_t Index);
  Expected<CallCheck> judgeTrap(const Call &C, const Execution &Run,
                                bool HostRan);
  Expected<const Reference *> reference(Scrutiny Level);

  const Subject &S;
  Interpreter Program;
  InterpreterOptions Options;
  Prototypes Types;
  bool TypesAreExact;
  std::map<Scrutiny, Reference> References;
};
} // namespace

static CallCheck refusal(Outcome As, const Call &C, const Twine &Why) {
  return {As, Trap::None, "", ("CALL: " + printCall(C) + ": " + Why).str()};
}

static CallCheck finding(const Call &C, Trap Stopped, StringRef Signature,
                         const Twine &What) {
  Call Bare{C.Function, C.Arguments};
  return {Outcome::Finding,
          Stopped,
          Signature.str(),
          (printCall(Bare) + What).str(),
          "",
          C.Result.value_or(0)};
}

static CallCheck trapFinding(const Call &C, const Execution &Run,
                             StringRef Note = "") {
  return finding(C, Run.Stopped, nameOf(Run.Stopped), ": " + Run.Detail + Note);
}

static std::string wrongResult(uint64_t Wanted, uint64_t Result) {
  return formatv(" should return {0:x}, and returns {1:x}", Wanted, Result);
}

bool CallChecker::returnsStatedValue(const Call &C) const {
  if (!C.Result)
    return false;
  uint64_t Mask = ~uint64_t(0);
  if (auto Type = Types.find(C.Function); Type != Types.end()) {
    if (!misuseOf(C, Type->second).empty())
      return false;
    Mask = Type->second.Result.mask();
  }
  Execution Run = Program.run(C, Options);
  return Run.Stopped == Trap::None && Run.Result == (*C.Result & Mask);
}

std::optional<CallCheck> CallChecker::refuseCall(const Call &C) const {
  const Symbol *Entry = S.Object.findSymbol(C.Function);
  if (!Entry || !Program.defines(C.Function))
    return refusal(
        Outcome::Invalid, C,
        "the object has no function " + C.Function +
            (S.Input.hasFlag("c++") ? "; in C++, make it extern \"C\"" : ""));
  // The optimizer may change how a function is called if it sees every call.
  if (Entry->Binding == llvm::ELF::STB_LOCAL)
    return refusal(Outcome::Invalid, C,
                   C.Function + " is static; give it external linkage");
  auto Type = Types.find(C.Function);
  if (Type == Types.end() || !Type->second.fitsRegisters())
    return refusal(Outcome::Unsupported, C,
                   C.Function + " has no prototype of up to five integers and "
                                "pointers");
  if (std::string Misuse = misuseOf(C, Type->second); !Misuse.empty())
    return refusal(Outcome::Invalid, C, Misuse);
  return std::nullopt;
}

Expected<const Reference *> CallChecker::reference(Scrutiny Level) {
  if (!References.count(Level)) {
    Expected<Reference> Answer = referenceFor(S.Input, Level);
    if (!Answer)
      return Answer.takeError();
    References[Level] = std::move(*Answer);
  }
  return &References[Level];
}

Expected<CallCheck> CallChecker::judgeTrap(const Call &C, const Execution &Run,
                                           bool HostRan) {
  if (Run.Stopped == Trap::Unsupported)
    return refusal(Outcome::Unsupported, C, Run.Detail);
  if (Run.Stopped == Trap::UncastArena) {
    Expected<bool> KnowsArenas = probe(S.Compile, Capability::ArenaCast);
    if (!KnowsArenas)
      return KnowsArenas.takeError();
    if (!*KnowsArenas)
      return trapFinding(C, Run, " (this release never casts)");
  }
  // Only the host can tell that the source stays within what it was given.
  bool GivesWildPointer = llvm::any_of(
      llvm::zip(C.Arguments, Types.at(C.Function).Parameters), [](auto Pair) {
        auto [A, Parameter] = Pair;
        return A.Is == Argument::Form::Integer && Parameter.isPointer();
      });
  if (!HostRan && (Run.Stopped == Trap::PastArgument ||
                   (Run.Stopped == Trap::OutOfBounds && GivesWildPointer)))
    return refusal(Outcome::Invalid, C,
                   Run.Detail + "; pass a buffer that is large enough");
  return trapFinding(C, Run);
}

/// The finding of a call that has failed, unless it needs a closer look.
std::optional<CallCheck> CallChecker::compareOnTrust(const Call &C) const {
  if (!S.TrustsCalls || !C.Result || refuseCall(C))
    return std::nullopt;
  Execution Run = Program.run(C, Options);
  if (Run.Stopped == Trap::None)
    return finding(C, Trap::None, "wrong result",
                   wrongResult(*C.Result & Types.at(C.Function).Result.mask(),
                               Run.Result));
  if (Run.Stopped == Trap::Unsupported || Run.Stopped == Trap::OutOfSteps)
    return std::nullopt;
  return trapFinding(C, Run);
}

Expected<CallCheck> CallChecker::compare(size_t Index) {
  const Call &C = S.Input.Calls[Index];
  const Reference *Host;
  if (Error E = reference(Scrutiny::Sanitized).moveInto(Host))
    return E;
  if (Host->Is == Reference::Status::Undefined)
    return refusal(Outcome::Invalid, C, Host->Reason);
  bool HostRan = Host->Is == Reference::Status::Known;
  // A function that returns nothing can still be seen to skip a cast.
  if (!C.Result && !HostRan && Types.at(C.Function).Result.Is == Form::Void) {
    Execution Run = Program.run(C, Options);
    if (Run.Stopped == Trap::None || Run.Stopped == Trap::UncastArena)
      return Run.Stopped == Trap::None ? CallCheck()
                                       : judgeTrap(C, Run, /*HostRan=*/false);
  }
  if (!C.Result && !HostRan)
    return refusal(Outcome::Unsupported, C,
                   Host->Reason + "; state the value with ==");

  InterpreterOptions Patient = Options;
  uint64_t Enough =
      HostRan ? UsualSteps + Host->Values[Index].Accesses * StepsPerHostAccess
              : MostSteps;
  Patient.MaxSteps = std::min(Enough, MostSteps);
  Execution Run = Program.run(C, Patient);
  if (Run.Stopped == Trap::OutOfSteps && Enough >= MostSteps)
    return refusal(Outcome::Unsupported, C, Run.Detail);

  uint64_t Wanted = (C.Result ? *C.Result : Host->Values[Index].Result) &
                    Types.at(C.Function).Result.mask();
  bool CallsDiffer = !C.Result && Run.Observed != Host->Values[Index].Observed;
  if (Run.Stopped == Trap::None && Run.Result == Wanted && !CallsDiffer)
    return CallCheck();

  if (!C.Result) {
    if (Error E = reference(Scrutiny::CrossChecked).moveInto(Host))
      return E;
    if (Host->Is != Reference::Status::Known)
      return refusal(Host->Is == Reference::Status::Undefined
                         ? Outcome::Invalid
                         : Outcome::Unsupported,
                     C, Host->Reason);
  }
  Call Stated{C.Function, C.Arguments, Wanted};
  if (Run.Stopped != Trap::None)
    return judgeTrap(Stated, Run, HostRan);
  if (Run.Result != Wanted) {
    if (HostRan && Run.Observed && Host->Values[Index].Result == Run.Result)
      return refusal(
          Outcome::Unsupported, C,
          formatv("it returns {0:x} on the host too, where helpers and "
                  "extern functions are only stand-ins",
                  Run.Result));
    std::string What = wrongResult(Wanted, Run.Result);
    if (HostRan && Host->Values[Index].Result != Wanted)
      What += formatv(" (on the host it returns {0:x})",
                      Host->Values[Index].Result);
    return finding(Stated, Trap::None, "wrong result", What);
  }
  if (!Host->CallsAreFixed)
    return CallCheck();
  return finding(Stated, Trap::None, "wrong calls of extern functions",
                 " does not call the same extern functions and helpers, with "
                 "the same arguments, as on the host");
}

Expected<CallCheck> CallChecker::check(size_t Index) {
  const Call &C = S.Input.Calls[Index];
  if (returnsStatedValue(C))
    return CallCheck();
  if (std::optional<CallCheck> Trusted = compareOnTrust(C))
    return *Trusted;
  if (!TypesAreExact) {
    Prototypes Guess = std::move(Types);
    if (Error E = exactPrototypes(S.Input, S.Compile).moveInto(Types))
      return E;
    TypesAreExact = true;
    if (Types != Guess && returnsStatedValue(C))
      return CallCheck();
  }
  if (std::optional<CallCheck> Refusal = refuseCall(C))
    return *Refusal;
  return compare(Index);
}

void CallChecker::mend(llvm::MutableArrayRef<CallCheck> Checks) const {
  // Failing calls come first, since they rule out most changes.
  std::vector<Call> Failing, Passing;
  for (auto [C, Check] : llvm::zip_equal(S.Input.Calls, Checks)) {
    auto Type = Types.find(C.Function);
    if (Type == Types.end())
      continue;
    uint64_t Mask = Type->second.Result.mask();
    if (Check.Is == Outcome::Finding)
      Failing.push_back({C.Function, C.Arguments, Check.Wanted & Mask});
    else if (Check.Is == Outcome::Ok && C.Result)
      Passing.push_back({C.Function, C.Arguments, *C.Result & Mask});
  }
  if (llvm::all_of(Failing,
                   [&](const Call &C) { return returnsStatedValue(C); }))
    return;
  llvm::append_range(Failing, Passing);
  std::string Mend = findMend(S.Object, Failing, Options);
  for (CallCheck &Check : Checks)
    Check.Mend = Check.Is == Outcome::Finding ? Mend : "";
}

Expected<std::vector<CallCheck>> checkCalls(const Subject &S) {
  std::vector<CallCheck> Checks(S.Input.Calls.size());
  if (Checks.empty())
    return Checks;
  CallChecker Checker(S);
  for (size_t Index = 0; Index < Checks.size(); ++Index)
    if (Error E = Checker.check(Index).moveInto(Checks[Index]))
      return E;
  Checker.mend(Checks);
  return Checks;
}

} // namespace bpfhunt
