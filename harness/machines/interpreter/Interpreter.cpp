#include "harness/machines/interpreter/Interpreter.h"

#include "harness/machines/interpreter/Machine.h"

namespace bpfhunt {

StringRef nameOf(Trap T) {
  switch (T) {
  case Trap::None:
    return "no trap";
  case Trap::OutOfBounds:
  case Trap::PastArgument:
    return "access out of bounds";
  case Trap::ReadOnly:
    return "store to a constant";
  case Trap::UncastArena:
    return "arena pointer used without a cast";
  case Trap::BadJump:
    return "jump to no instruction of its function";
  case Trap::RanOffEnd:
    return "execution runs off the end of a function";
  case Trap::BadCall:
    return "call of something that is no function";
  case Trap::UnknownCallee:
    return "call of a function that the source does not name";
  case Trap::ExternVariable:
    return "access to a variable that the source does not name";
  case Trap::ForeignCast:
    return "cast of a pointer that is not the arena's";
  case Trap::DeepCalls:
    return "endless recursion";
  case Trap::BadInstruction:
  case Trap::LoaderInstruction:
  case Trap::StackArgument:
    return "invalid instruction";
  case Trap::WrongCpu:
    return "instruction that the CPU lacks";
  case Trap::ClobberedRegister:
    return "result depends on a clobbered register";
  case Trap::UnwrittenStack:
    return "result depends on unwritten stack";
  case Trap::ReachedTrap:
    return "execution reaches a trap";
  case Trap::OutOfSteps:
    return "endless loop";
  case Trap::Unsupported:
    return "beyond the interpreter";
  }
  llvm_unreachable("unknown trap");
}

Interpreter::Interpreter(const BpfObject &Object)
    : Program(std::make_unique<Image>(Object)) {}
Interpreter::Interpreter(StringRef Code, bool LittleEndian)
    : Program(std::make_unique<Image>(Code, LittleEndian)) {}
Interpreter::~Interpreter() = default;

bool Interpreter::defines(StringRef Function) const {
  return Program->findFunction(Function);
}

static bool behaveAlike(const Execution &A, const Execution &B) {
  return A.Stopped == B.Stopped && A.Result == B.Result &&
         A.Observed == B.Observed && A.Detail == B.Detail;
}

static std::string summarize(const Execution &E) {
  return E.Stopped == Trap::None ? formatv("it returns {0:x}", E.Result).str()
                                 : E.Detail;
}

// Correct code reads garbage all the time: it copies padding, and merges a
// bitfield into an unwritten word. Tracking which bits are defined would have
// to approximate, and so raise false alarms. Instead the function is run with
// other garbage. If that changes anything, the dependence is proved.
Execution Interpreter::run(const Call &C,
                           const InterpreterOptions &Options) const {
  constexpr uint64_t Pattern = 0xa5c3e1975b2d4f69;
  const CodeFunction *Entry = Program->findFunction(C.Function);
  if (!Entry)
    return {Trap::Unsupported, "the object has no function " + C.Function};
  auto RunWith = [&](Garbage Fill) {
    return Machine(*Program, Options, Fill).run(*Entry, C.Arguments);
  };

  Execution First = RunWith({Pattern, Pattern});
  if (First.Stopped >= Trap::OutOfSteps)
    return First;
  for (uint64_t Other : {~Pattern, uint64_t(0)}) {
    Execution Second = RunWith({Other, Other});
    if (behaveAlike(First, Second))
      continue;
    bool IsStack = behaveAlike(First, RunWith({Other, Pattern}));
    First.Detail = formatv(
        "depending on {0}, {1}, or else {2}",
        IsStack ? "unwritten stack" : "a register that holds no value",
        summarize(First),
        summarize(First) == summarize(Second) ? "it makes other extern calls"
                                              : summarize(Second));
    First.Stopped = IsStack ? Trap::UnwrittenStack : Trap::ClobberedRegister;
    break;
  }
  return First;
}

} // namespace bpfhunt
