#include "harness/oracles/compile/Refusals.h"

#include "harness/case/EarlyProducts.h"
#include "harness/machines/assembler/Layout.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringSwitch.h"

namespace bpfhunt {

using namespace ir;

// Messages are matched in lower case.

/// How any part of LLVM words what it declines on purpose.
static constexpr StringRef LimitWords[] = {
    "not supported", "unsupport", "does not support",
    "not implemented for this target",
    // Options and processors of other releases.
    "unknown target cpu", "unknown command line", "unknown argument",
    // The front end's own limits.
    "without -g", "nesting level exceeded", "scope depth exceeded",
    "too deeply nested", "recursion limit reached"};

static constexpr uint64_t AnyAtomic =
    AtomicAccess | SequentialAccess | FetchAtomic | WordFetchAtomic | OddAtomic;

/// The backend's words for each limit, in every release.
static constexpr std::pair<StringRef, uint64_t> LimitMessages[] = {
    {"too many arg", StackArguments},
    {"stack arguments", StackArguments},
    {"parameter stack depth", OverlongArguments},
    {"varargs or structret", Variadic | WideResult},
    {"variadic", Variadic},
    {"returns", WideResult | WideArithmetic},
    {"stack return values", WideResult},
    {"allocate function return", WideResult},
    {"pass by value", ByValue},
    {"calling convention", OtherConvention},
    {"dynamic stack", DynamicStack},
    {"signed division", SignedDivision},
    {"seq_cst) atomic", SequentialAccess},
    {"atomic operation", WordFetchAtomic | OddAtomic},
    {"runtime fence", OddAtomic},
    {"usage of the xadd", AtomicResult},
    {"unimplemented opcode", FrameAddress | ThreadLocal},
    {"static initializer", ComputedInitializer},
    {"relocatable expression", ComputedInitializer},
    // Some queries make no sense.
    {"expression for llvm.bpf.", CoreIntrinsic},
    {"too big field size", CoreIntrinsic},
    {"incorrect flag for llvm.bpf.", CoreIntrinsic},
    {"incorrect info_kind", CoreIntrinsic},
    {"invalid field access for", CoreIntrinsic},
    {"btf_type_id_remote", CoreIntrinsic},
};

/// What some release refuses. Any of these explains a refusal in new words.
static constexpr uint64_t AnyLimit =
    StackArguments | OverlongArguments | WideResult | ByValue | Variadic |
    OtherConvention | Exceptions | FloatingPoint | WideArithmetic | LargeCopy |
    Trap | AnyAtomic | IndirectBranch | DynamicStack | FrameAddress |
    SignedDivision | AddressSpace | ThreadLocal | ComputedInitializer;

static uint64_t constructsBehindNode(StringRef Node) {
  return llvm::StringSwitch<uint64_t>(Node)
      .Cases({"AtomicLoad", "AtomicStore"},
             AtomicAccess | SequentialAccess | OddAtomic)
      .StartsWith("Atomic", FetchAtomic | WordFetchAtomic | OddAtomic)
      .Case("brind", IndirectBranch)
      .EndsWith("BlockAddress", IndirectBranch)
      .Cases({"sdiv", "srem"}, SignedDivision)
      .Case("addrspacecast", AddressSpace)
      .Cases({"vaarg", "vastart"}, Variadic)
      .Case("dynamic_stackalloc", DynamicStack)
      .Case("GlobalTLSAddress", ThreadLocal)
      .Default(0);
}

/// Those of \p Candidates that the toolchain cannot compile for this CPU.
static uint64_t lackedOf(uint64_t Candidates, const Program &Source,
                         Artifacts &Made) {
  unsigned Cpu = Made.Options.Cpu ? Made.Options.Cpu : Source.Uses.Cpu;
  bool Alu32 = Made.Options.Alu32.value_or(Cpu >= 3);
  const struct {
    uint64_t Construct;
    bool CpuHasIt;
    Capability Needs;
  } Supported[] = {
      {StackArguments, true, Capability::StackArguments},
      {Trap, true, Capability::Trap},
      {AddressSpace, true, Capability::ArenaCast},
      {FetchAtomic, true, Capability::FetchAtomics},
      {WordFetchAtomic, Alu32, Capability::FetchAtomics},
      {AtomicResult, Cpu >= 3 && Alu32, Capability::FetchAtomics},
      {AtomicAccess, Cpu >= 4, Capability::LoadAcquire},
      {SignedDivision, Cpu >= 4, Capability::CpuV4},
      {IndirectBranch, Cpu >= 4, Capability::Gotox},
  };
  for (auto [Construct, CpuHasIt, Needs] : Supported)
    if (Candidates & Construct && CpuHasIt && Made.supports(Needs))
      Candidates &= ~Construct;
  return Candidates;
}

/// Spills count towards a frame, so only a compile without the limit can tell.
static bool hasLargeFrame(Artifacts &Made) {
  if (!Made.supports(Capability::StackSizeOption))
    return true;
  auto WithLimit = [&](int Bytes) -> Artifacts & {
    Case Roomy = Made.Input;
    replaceFlags(Roomy.Pipeline.back(), Setting::StackLimit);
    addLlvmOption(Roomy.Pipeline.back(), "-bpf-stack-size=" + Twine(Bytes));
    return Made.variant(std::move(Roomy));
  };
  auto IsOverLimit = [](Artifacts &Other) {
    return StringRef(readCrashLog(Other.compilation().Process.Stderr).Error)
        .contains("stack limit");
  };
  // Beyond this the offsets wrap, and cannot be measured.
  Artifacts &Other = WithLimit(INT16_MAX);
  if (IsOverLimit(Other))
    return !IsOverLimit(WithLimit(INT32_MAX));
  return !Other.object() ||
         llvm::any_of(Other.code().Functions, [&](const CodeFunction &F) {
           return Other.code().frameBytesOf(F) + 8 >= Made.Options.StackLimit;
         });
}

/// Before v4 a branch reaches 32,767 slots, and an instruction takes up to two.
/// v4 has a long jump, but the backend cannot know the length of inline asm.
static bool hasFarBranch(const Program &Source, Artifacts &Made) {
  constexpr size_t LongAssembly = 1000;
  size_t Lines = 0, InAsm = 0;
  bool IsInAsm = false;
  StringRef Listing =
      Made.variant(stopAtAssembly(Made.Input)).compilation().Product;
  for (StringRef Line : splitLines(Listing)) {
    IsInAsm = Line.trim() == "#APP" || (IsInAsm && Line.trim() != "#NO_APP");
    bool Repeats = llvm::is_contained(
        {".fill", ".space", ".skip", ".zero", ".org", ".nops"},
        llvm::getToken(Line).first);
    InAsm += IsInAsm * (Repeats ? LongAssembly : 1);
    ++Lines;
  }
  bool HasLongJump = std::max(Made.Options.Cpu, Source.Uses.Cpu) >= 4 &&
                     Made.supports(Capability::CpuV4);
  return !Lines || InAsm >= LongAssembly ||
         (!HasLongJump && Lines > INT16_MAX / 2);
}

/// The optimizer lowers CO-RE intrinsics, given debug info, so llc alone
/// cannot. Other targets' intrinsics only arrive as IR, too.
static bool cannotLower(StringRef Intrinsic, const Program &Source,
                        Artifacts &Made) {
  bool IsCore = Intrinsic.starts_with("llvm.bpf.") ||
                Intrinsic.starts_with("llvm.preserve.");
  return Made.Input.Lang != Language::C && Source.hasIntrinsic(Intrinsic) &&
         !(IsCore && Made.Options.RunsOptimizer && Source.HasCompileUnit);
}

/// Inlining may make a copy short, and the optimizer may make a long one of a
/// loop. So the functions that are left with one must have asked for it.
static bool isLeftWithOwnCopy(const Program &Source, Artifacts &Made) {
  Case Optimizer = Made.Input;
  if (Optimizer.Lang != Language::C || Optimizer.Pipeline.size() > 1)
    return true;
  emitIR(Optimizer.Pipeline[0]);
  std::unique_ptr<Program> Optimized =
      readProgram(Made.variant(std::move(Optimizer)).compilation().Product,
                  /*IsFromC=*/false);
  return !Optimized ||
         llvm::none_of(Optimized->Functions, [&](const Function &F) {
           return F.Uses.hasAny(LargeCopy) &&
                  !Source.constructsIn(F.Name).hasAny(LargeCopy);
         });
}

/// Whether the source asks for what the backend says that it cannot do.
static bool meetsLimit(StringRef Message, const Program &Source,
                       Artifacts &Made) {
  auto Lacks = [&](uint64_t Candidates) {
    return lackedOf(Candidates & Source.Uses.Present, Source, Made) != 0;
  };
  std::string Lower = Message.lower();
  if (StringRef Node = unselectedNode(Message); !Node.empty())
    return Node.consume_front("intrinsic %")
               ? cannotLower(Node, Source, Made)
               : Lacks(constructsBehindNode(Node));
  if (StringRef Callee = between(Message, "built-in function '", "'");
      !Callee.empty())
    return Source.asksForLibraryCall(Callee, Source.Uses) &&
           (!Callee.starts_with("mem") || Source.Externs.contains(Callee) ||
            isLeftWithOwnCopy(Source, Made));
  if (containsAny(Lower, {"stack limit"}))
    return hasLargeFrame(Made);
  if (containsAny(Lower, {"branch target out of insn range"}))
    return hasFarBranch(Source, Made);
  for (auto [Words, Candidates] : LimitMessages)
    if (containsAny(Lower, {Words}))
      return Lacks(Candidates);
  return containsAny(Lower, LimitWords) && Lacks(AnyLimit);
}

/// Whether the error goes once inline assembly is printed without being read.
static bool isAssemblersError(const CrashLog &Log, Artifacts &Made) {
  Case Unread = stopAtAssembly(Made.Input);
  if (Command &Last = Unread.Pipeline.back(); Last.Program == Tool::Clang)
    addCc1Option(Last, "-no-integrated-as");
  else
    Last.Flags.push_back("-no-integrated-as");
  StringRef Said = Made.variant(std::move(Unread)).compilation().Process.Stderr;
  return readCrashLog(Said).Error != Log.Error;
}

/// An asm label can declare an intrinsic with any prototype, and a release
/// build of clang does not verify what it makes of that.
static bool misdeclaresIntrinsic(Artifacts &Made) {
  if (Made.Input.Lang != Language::C)
    return false;
  Case Verified = Made.Input;
  addCc1Option(Verified.Pipeline[0], "-llvm-verify-each");
  std::string Said =
      StringRef(Made.variant(std::move(Verified)).compilation().Process.Stderr)
          .lower();
  return StringRef(Said).contains("broken ") &&
         StringRef(Said).contains("intrinsic ");
}

/// Faults of the input that only the assembler or the code generator can see.
static bool isInputFault(const CrashLog &Log, StringRef Message,
                         const Program &Source, Artifacts &Made) {
  const Constructs &Uses = Source.Uses;
  bool IsLocated = Log.ErrorHasLocation ||
                   StringRef(Log.ErrorLine).starts_with("<inline asm>");
  if (containsAny(Message, {"inline asm", "n't allocate", "not allocate"}))
    return Uses.hasAny(AsmStatement | AsmCode);
  if (StringRef Node = unselectedNode(Message);
      Node.consume_front("intrinsic %"))
    return Source.hasIntrinsic(Node) && misdeclaresIntrinsic(Made);
  // Only debug info names the types that a CO-RE intrinsic is about.
  if (Message.starts_with("Missing metadata for llvm."))
    return Made.Input.Lang != Language::C || !Made.Options.HasDebugInfo;
  if (containsAny(Message, {"cannot have non-zero", "non-zero initializer"}))
    return Uses.hasAny(DataInBss | AsmPlacesCode);
  if (Uses.hasAny(ForbiddenCall) &&
      containsAny(Message, {"dontcall", " attribute: "}))
    return true;
  // A label that the input itself names is the input's to define, once.
  StringRef Symbol = Message.starts_with("Undefined temporary symbol")
                         ? Message.rsplit(' ').second
                         : between(Message, "symbol '", "'");
  return (!Symbol.empty() && Uses.AsmWords.count(Symbol)) ||
         Message.contains("[-Werror") ||
         (IsLocated && Uses.hasAny(AsmCode) && isAssemblersError(Log, Made));
}

std::optional<Skip> excuseRefusal(const CrashLog &Log, Artifacts &Made) {
  // Whatever follows an ordinary error is its consequence.
  StringRef Message = Log.Error.empty() ? Log.Fatal : Log.Error;
  std::string Said = oneLine(Log.Error.empty() ? Log.Fatal : Log.ErrorLine);
  Outcome AsWorded = containsAny(StringRef(Said).lower(), LimitWords)
                         ? Outcome::Unsupported
                         : Outcome::Invalid;
  if (Message.ends_with("' file not found"))
    Said += "; name its folder with -I, along with the other flags, as in: -- "
            "-O2 -g -Iinclude";
  // What the reference assembler reads is no faulty syntax. The oracle for
  // assembly judges whether it had to be taken.
  if (Made.Input.Lang == Language::Assembly && Made.Input.asksFor("assembly") &&
      llvm::expectedToOptional(assembly::layOut(Made.Input.Source)))
    return Skip{.Reason = "the assembler declines an operand or an instruction",
                .Detail = Said,
                .Refusal = Outcome::Unsupported,
                .IsAccountedFor = true};
  if (!Log.Error.empty()) {
    // Machine IR has no verifier of its own, but its errors point into it.
    if (!Made.frontEnd().succeeded() || Made.Input.Lang == Language::Assembly ||
        (Made.Input.Lang == Language::MIR && AsWorded == Outcome::Invalid))
      return Skip{"the front end refuses it", Said, AsWorded};
  }
  const Artifact<Program> &Source = Made.ir();
  if (Source && meetsLimit(Message, *Source, Made))
    return Skip{"it meets a limit of BPF", Said, Outcome::Unsupported,
                /*Applies=*/true, /*IsBackendLimit=*/true};
  if (Source && isInputFault(Log, Message, *Source, Made))
    return Skip{"the input is invalid", Said, AsWorded};
  if (!Made.variant(Made.Input.withSource("")).compilation().succeeded())
    return Skip{"the flags are refused", Said, AsWorded};
  if (!Source && (!Log.Error.empty() || Made.frontEnd().succeeded()))
    return Skip{Source.reason(), Said, Outcome::Unsupported};
  return std::nullopt;
}

} // namespace bpfhunt
