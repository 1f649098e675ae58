#include "harness/readers/log/Signatures.h"

#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

namespace bpfhunt {

/// A backtrace this long was cut off, by LLVM or by us, inside a recursion.
static constexpr size_t RecursionFrames = 200;
/// How far below a shared utility its culpable caller is looked for.
static constexpr size_t CallerReach = 6;

static bool startsWithAny(StringRef Text, ArrayRef<StringRef> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef P) { return Text.starts_with(P); });
}

/// Frames that report a failure or, like containers, suffer from it.
static bool isBystander(const Frame &F) {
  return startsWithAny(F.Module,
                       {"libc.", "libc-", "libstdc++", "libc++", "libgcc",
                        "libpthread", "ld-", "linux-vdso", "preload.so"}) ||
         startsWithAny(F.Function,
                       {"__", "std::", "llvm::sys::", "llvm::report_",
                        "llvm::llvm_unreachable", "operator", "llvm::DenseMap",
                        "llvm::SmallVector", "llvm::SmallPtrSet", "_int_",
                        "malloc_", "tcache_", "_nl_", "llvm::allocate_buffer",
                        "llvm::deallocate_buffer", "llvm::safe_"}) ||
         llvm::is_contained({"raise",
                             "gsignal",
                             "abort",
                             "pthread_kill",
                             "SignalHandler",
                             "PrintStackTraceSignalHandler",
                             "CrashRecoverySignalHandler",
                             "backtrace",
                             "malloc",
                             "calloc",
                             "realloc",
                             "free",
                             "cfree",
                             "unlink_chunk",
                             "munmap_chunk",
                             "memcpy",
                             "memmove",
                             "memset",
                             "memcmp",
                             "strlen"},
                            F.Function);
}

/// A stripped libLLVM exports its shared utilities and hides the BPF backend,
/// whose functions cannot always be named.
static bool mayBeBackend(const Frame &F) {
  return F.Function.empty() ? !StringRef(F.Module).starts_with("libclang")
                            : containsAny(F.Function, {"BPF", "BTF"});
}

/// The frame that failed and, if that is a utility that the backend called, the
/// caller: many defects end in the same accessor.
static std::string culprit(const Stack &Frames) {
  Stack Own = Frames;
  std::erase_if(Own, isBystander);
  if (Own.empty())
    return "";
  auto Near = ArrayRef(Own).take_front(CallerReach);
  const Frame *Caller = llvm::find_if(Near, mayBeBackend);
  if (Caller == Near.begin() || Caller == Near.end())
    return Own.front().name();
  return Own.front().name() + " from " + Caller->name();
}

/// The top of an overflowed stack varies, but not the set of functions that
/// repeat. Empty if the stack is not a recursion.
static std::string repeatingFrames(const Stack &Frames) {
  constexpr unsigned MinRepeats = 4, MaxNames = 2;
  if (Frames.size() < RecursionFrames)
    return "";
  // Named functions sort first. The top may be a short recursion of its own.
  std::map<std::pair<bool, std::string>, unsigned> Counts;
  for (const Frame &F : ArrayRef(Frames).drop_front(Frames.size() / 4))
    ++Counts[{F.Function.empty(), F.name()}];
  std::vector<std::string> Names;
  for (const auto &[Key, Count] : Counts)
    if (Count >= MinRepeats && Names.size() < MaxNames)
      Names.push_back(Key.second);
  return llvm::join(Names, " and ");
}

static std::string innermostFrames(const Stack &Frames) {
  constexpr size_t Shown = 6;
  std::vector<std::string> Names;
  for (const Frame &F : Frames)
    if (!isBystander(F) && Names.size() < Shown)
      Names.push_back(F.name());
  return llvm::join(Names, " < ");
}

static std::string inPass(const CrashLog &Log) {
  return Log.Pass.empty() ? "" : " in pass '" + Log.Pass + "'";
}

Finding crashFinding(const CrashLog &Log, const Stack &Frames) {
  if (std::string Cycle = repeatingFrames(Frames); !Cycle.empty())
    return {
        .Kind = FindingKind::Crash,
        .Rule = "stack overflow",
        .Detail = "the stack overflows" + inPass(Log) + ", repeating " + Cycle,
        .Site = {.Pass = Log.Pass, .Frames = Cycle, .OverflowsStack = true}};

  Finding F{FindingKind::Crash,
            Log.Check.empty() ? "crash" : oneLine(Log.Check, 160)};
  F.Site = {Log.Pass, culprit(Frames)};
  F.Detail = F.Rule + inPass(Log);
  if (!F.Site.Frames.empty()) {
    F.Detail += ": " + innermostFrames(Frames);
    // One function may be reached from a pass and from outside any.
    F.Cause = F.Rule + " at " + F.Site.Frames;
  }
  return F;
}

/// The frames that every sample has, innermost first. The leaf moves; the
/// function that holds the loop does not.
static Stack commonFrames(ArrayRef<Stack> Samples) {
  Stack Common = Samples.front();
  for (const Stack &Sample : Samples) {
    auto Differs = std::mismatch(Common.rbegin(), Common.rend(),
                                 Sample.rbegin(), Sample.rend())
                       .first;
    Common.erase(Common.begin(), Differs.base());
  }
  std::erase_if(Common, isBystander);
  return Common;
}

Finding limitFinding(FindingKind Kind, const CrashLog &Log,
                     ArrayRef<Stack> Samples) {
  std::string Where, Frames;
  if (!Samples.empty()) {
    Where = Frames = repeatingFrames(Samples.front());
    if (Stack Common = commonFrames(Samples);
        Where.empty() && !Common.empty()) {
      Where = Common.front().name();
      Frames = innermostFrames(Common);
    }
  }
  // A callee that takes nearly all of a loop's time is in every sample only on
  // some runs, so the pass is the steadier name.
  FailureSite Site{Log.Pass, Log.Pass.empty() ? Where : ""};
  std::string Detail =
      (Kind == FindingKind::Hang ? "the compiler does not finish"
                                 : "the compiler runs out of memory") +
      inPass(Log);
  std::string What = Kind == FindingKind::Hang ? "hang" : "memory blow-up";
  // The backend's own functions are reached from a pass and from outside any.
  bool InBackend = containsAny(Where, {"BPF", "BTF"}) ||
                   (!Where.empty() && Log.Pass == "BPF Assembly Printer");
  return {Kind, What, Frames.empty() ? Detail : Detail + ": " + Frames,
          InBackend ? What + " at " + Where : "", Site};
}

StringRef unselectedNode(StringRef Message) {
  if (!Message.consume_front("Cannot select: "))
    return "";
  if (Message.starts_with("intrinsic "))
    return Message;
  return Message.split(" = ").second.take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_' || C == ':'; });
}

static std::string withoutParticulars(StringRef Message) {
  static const std::pair<llvm::Regex, StringRef> Rules[] = {
      // Names from the case are quoted.
      {llvm::Regex("'[^']+'"), "''"},
      // The start of a label says what made it; the rest is the case's.
      {llvm::Regex("(\\.L_*[A-Za-z]+|BPF\\.JT)[0-9._][^ ]*"), "\\1"},
      // An instruction that cannot be encoded is printed with its operands.
      {llvm::Regex(" <MCOperand [^<>]*(>|$)"), ""},
      // Addresses and counts. A number after a colon is an opcode, and stays.
      {llvm::Regex("0x[0-9a-f]+"), "N"},
      {llvm::Regex("([^:] )-?[0-9]+"), "\\1N"}};
  std::string Text = oneLine(Message, 160);
  for (const auto &[Pattern, Replacement] : Rules)
    for (std::string Old; Old != Text;)
      Text = Pattern.sub(Replacement, Old = Text);
  return Text;
}

Finding fatalFinding(StringRef Message) {
  // The assembler's errors have this in place of a location.
  Message.consume_front("<unknown>:0: ");
  StringRef Node = unselectedNode(Message);
  // The backend treats private variables alike, whichever pass named them.
  bool LostVariable = Message.starts_with("Undefined temporary symbol .L") &&
                      !containsAny(Message, {" .Ltmp", " .LBB", " .LJTI"});
  // The routines that the backend calls are not the case's own names.
  if (Message.starts_with("A call to built-in function"))
    return {FindingKind::Fatal, oneLine(Message),
            "valid input is refused: " + oneLine(Message)};
  return {FindingKind::Fatal,
          Node.empty() ? withoutParticulars(Message)
                       : ("Cannot select: " + Node).str(),
          "valid input is refused: " + oneLine(Message),
          LostVariable ? "a private variable is used and never emitted" : ""};
}

/// \p Opcode without its form of operands and, for a load or store, its width.
static StringRef familyOf(StringRef Opcode) {
  return startsWithAny(Opcode, {"ST", "LD"}) ? Opcode.take_front(2)
                                             : Opcode.split('_').first;
}

Finding verifierFinding(const BadMachineCode &Report) {
  // One faulty pass usually builds several opcodes wrongly, so they are left to
  // the detail. Instruction selection is many pieces of code under one name.
  Finding F{FindingKind::Verifier, Report.Problem};
  F.Site.Pass = Report.After;
  if (containsAny(Report.After, {"Instruction Selection", "ISel"}))
    F.Site.Opcode = familyOf(Report.Opcode);
  F.Detail =
      oneLine(F.signature() +
              (Report.Instruction.empty() ? "" : ": " + Report.Instruction));
  return F;
}

} // namespace bpfhunt
