#include "harness/failure/Refusals.h"

#include "harness/failure/Signatures.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Probes.h"

namespace bpfhunt {

/// How LLVM words what it declines on purpose, in lower case.
static constexpr StringRef LimitMessages[] = {
    "not supported", "unsupport", "does not support",
    "not implemented for this target",
    // Calling convention and frame.
    "too many arg", "only small returns", "only integer returns",
    "unable to allocate function return", "stack limit",
    // Before v3, an atomic add returns nothing.
    "invalid usage of the xadd",
    // CO-RE needs debug info, and some queries make no sense.
    "without -g", "invalid field expression", "invalid field access for",
    "invalid array expression", "too big field size",
    "incorrect flag for llvm.bpf", "incorrect info_kind",
    "empty type name for btf_type_id_remote",
    // Options and processors of other releases.
    "unknown target cpu", "unknown command line argument", "unknown argument",
    // The front end's own limits.
    "nesting level exceeded", "scope depth exceeded", "too deeply nested",
    "recursion limit reached"};

/// Faults of the input that only the assembler or the code generator can see.
static constexpr StringRef InputFaults[] = {"inline asm", "couldn't allocate",
                                            "could not allocate", "dontcall"};

static bool isV4(const Case &C) {
  return C.flagValue("-mcpu=") == "v4" ||
         (!C.flagValue("-mcpu=") &&
          containsAny(C.Source + printPipeline(C.Pipeline),
                      {"\"target-cpu\"=\"v4\"", "-target-cpu v4"}));
}

static bool hasAlu32(const Case &C) {
  std::string Flags = printPipeline(C.Pipeline);
  return !containsAny(Flags, {"-alu32"}) &&
         (containsAny(Flags, {"+alu32", "-mcpu=v3"}) || isV4(C));
}

static bool hasAsm(const Case &C) {
  return containsAny(C.Source, {"asm(", "asm ", "__asm"});
}

/// The passes that lower CO-RE intrinsics skip a module without one.
static bool hasCompileUnit(const Case &C) {
  StringRef Source = C.Source;
  return Source.contains("!llvm.dbg.cu") &&
         Source.contains("Debug Info Version") &&
         containsAny(Source, {"FullDebug", "LineTablesOnly"});
}

static Expected<bool> hasAtomicInstruction(StringRef Node, StringRef Message,
                                           const Case &C, Compiler &Compile) {
  if (Node == "AtomicLoad" || Node == "AtomicStore")
    return isV4(C) && !Message.contains("seq_cst")
               ? probe(Compile, Capability::LoadAcquire)
               : false;
  // There is no nand, minimum, maximum or fence, and nothing below 32 bits.
  bool Wide = containsAny(Message, {"(s64)", " 8 on "}),
       Word = containsAny(Message, {"(s32)", " 4 on "});
  if (Node == "AtomicLoadAdd")
    return Wide || Word;
  if (!llvm::is_contained({"AtomicLoadSub", "AtomicLoadAnd", "AtomicLoadOr",
                           "AtomicLoadXor", "AtomicSwap", "AtomicCmpSwap"},
                          Node))
    return false;
  return Wide || (Word && hasAlu32(C))
             ? probe(Compile, Capability::FetchAtomics)
             : false;
}

/// Whether the backend ought to select \p Node, or to have expanded it.
static Expected<bool> shouldSelect(StringRef Node, StringRef Message,
                                   const Case &C, Compiler &Compile) {
  if (Node.starts_with("Atomic"))
    return hasAtomicInstruction(Node, Message, C, Compile);
  if (Node == "brind" || Node.ends_with("BlockAddress"))
    return isV4(C) ? probe(Compile, Capability::Gotox) : false;
  if (Node == "sdiv" || Node == "srem")
    return isV4(C);
  if (Node == "addrspacecast")
    return probe(Compile, Capability::ArenaCast);
  // The optimizer lowers CO-RE intrinsics, so llc alone cannot. Other targets'
  // intrinsics only arrive as IR, too.
  if (Node.starts_with("intrinsic "))
    return C.Lang == Language::C ||
           (C.Pipeline.front().Program != Tool::Llc && hasCompileUnit(C) &&
            !C.hasFlag("-disable-llvm-passes") &&
            containsAny(Node, {"llvm.bpf.", "llvm.preserve."}));
  // BPF has no variable arguments, movable stack pointer or thread storage.
  return !llvm::is_contained(
      {"vaarg", "vastart", "dynamic_stackalloc", "GlobalTLSAddress"}, Node);
}

/// Whether the flags fail whatever the source is.
static Expected<bool> hasBadFlags(const Case &C, Compiler &Compile) {
  Expected<Compilation> Empty = Compile.compile({C.Lang, "", C.Pipeline});
  if (!Empty)
    return Empty.takeError();
  return !Empty->succeeded();
}

Expected<bool> isBrokenIR(const Case &C, Compiler &Compile) {
  if (C.Lang != Language::IR)
    return false;
  Command Verify{Tool::Opt, {"-disable-output"}};
  if (Compile.toolchain().program("opt").empty())
    Verify = {
        Tool::Clang,
        {"-cc1", "-triple", "bpfel", "-emit-llvm-bc", "-disable-llvm-passes"}};
  else if (C.hasFlag("-opaque-pointers"))
    Verify.Flags.push_back("-opaque-pointers");
  Expected<Compilation> Result = Compile.compile({C.Lang, C.Source, {Verify}});
  if (!Result)
    return Result.takeError();
  CrashLog Log = readCrashLog(Result->Process.Stderr);
  return !Log.Error.empty() || !Log.Fatal.empty();
}

static Expected<Outcome> defectIf(Expected<bool> Defect) {
  if (!Defect)
    return Defect.takeError();
  return *Defect ? Outcome::Finding : Outcome::Unsupported;
}

Expected<Outcome> judgeRefusal(const CrashLog &Log, const Case &C,
                               Compiler &Compile) {
  // Whatever follows an ordinary error is its consequence.
  StringRef Message = Log.Error.empty() ? Log.Fatal : Log.Error;
  if (containsAny(Message.lower(), LimitMessages) ||
      StringRef(Log.ErrorLine).contains("Unknown command line"))
    return Outcome::Unsupported;
  if (Log.ErrorHasLocation || containsAny(Message, InputFaults) ||
      StringRef(Log.ErrorLine).starts_with("<inline asm>"))
    return Outcome::Invalid;

  if (StringRef Node = unselectedNode(Message); !Node.empty())
    return defectIf(shouldSelect(Node, Message, C, Compile));
  // v4 has a long jump, but the backend cannot know the length of inline asm.
  if (Message.starts_with("Branch target out of insn range"))
    return defectIf(isV4(C) && !hasAsm(C));
  // A BPF program cannot see its callers' frames.
  if (Message.starts_with("unimplemented opcode"))
    return defectIf(!containsAny(C.Source, {"frame_address", "return_address",
                                            "frameaddress", "returnaddress"}));
  // Only debug info names the types that a CO-RE intrinsic is about.
  if (Message.starts_with("Missing metadata for llvm.") &&
      (C.Lang != Language::C || !C.hasFlag("-g")))
    return Outcome::Invalid;

  // The input asked for a section that holds only zeros.
  if (containsAny(Message, {"cannot have non-zero", "non-zero initializer"}) &&
      StringRef(C.Source).contains("\".bss"))
    return Outcome::Invalid;

  // A label that the input itself names is the input's to define, once.
  StringRef Symbol = Message.starts_with("Undefined temporary symbol")
                         ? Message.rsplit(' ').second
                         : between(Message, "symbol '", "'");
  if (hasAsm(C) && !Symbol.empty() && StringRef(C.Source).contains(Symbol))
    return Outcome::Invalid;

  if (!Log.Error.empty()) {
    Expected<bool> BadFlags = hasBadFlags(C, Compile);
    if (!BadFlags)
      return BadFlags.takeError();
    if (*BadFlags)
      return Outcome::Invalid;
  }
  return Outcome::Finding;
}

} // namespace bpfhunt
