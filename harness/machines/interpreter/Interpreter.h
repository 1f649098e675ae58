// Runs the functions of a BPF object. It traps instead of guessing, and no
// object can harm the process that runs it.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_INTERPRETER_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_INTERPRETER_H

#include "harness/case/Call.h"
#include "harness/case/Prototype.h"
#include "harness/readers/object/BpfObject.h"
#include "harness/readers/object/Instruction.h"

namespace bpfhunt {

enum class Trap {
  None,
  OutOfBounds,
  PastArgument, ///< Out of bounds, beside the buffer of an argument.
  ReadOnly,
  UncastArena,
  BadJump,
  RanOffEnd,
  BadCall,
  BadInstruction,
  WrongCpu,
  ClobberedRegister,
  UnwrittenStack,
  ReachedTrap,
  OutOfSteps,
  // From here on the interpreter cannot go on, and the code is wrong only if
  // its source asks for no such thing.
  UnknownCallee,
  ExternVariable,
  /// A packet load, a load by descriptor, or a call of a kernel function.
  LoaderInstruction,
  StackArgument, ///< Where the toolchain has none.
  ForeignCast,
  DeepCalls,
  /// Says nothing about the code: it needs a stand-in for a record, or more
  /// memory than the interpreter allows.
  Unsupported,
};

/// A phrase without names or numbers: "access out of bounds".
StringRef nameOf(Trap T);

struct InterpreterOptions {
  /// N of -mcpu=vN.
  unsigned Cpu = 4;
  uint64_t MaxSteps = 10'000'000;
  /// Of the stand-ins that may be called, and if known of the called function,
  /// whose narrow arguments are then extended. Without the latter, all of r0
  /// counts as the result.
  const Prototypes *Types = nullptr;
  /// The calling convention, as the capabilities of these names have it.
  bool StackArguments = false, TwoWordResults = false;
};

struct Execution {
  Trap Stopped = Trap::None;
  /// Where and why it trapped.
  std::string Detail;
  /// The function in which it trapped, and the symbol that it could not use.
  StringRef Function;
  std::string Symbol;
  /// The section and the slot of the instruction at which it trapped or left.
  std::optional<std::pair<uint32_t, size_t>> Last;
  /// The functions that ran.
  std::vector<StringRef> Entered;
  /// What r0 holds, cut to the return type if that is known.
  uint64_t Result = 0;
  /// A hash of the stand-ins called and their arguments, in order.
  uint64_t Observed = 0;
  uint64_t Steps = 0;
  /// What the `bytes:` and `arena:` arguments hold afterwards, in order. Their
  /// padding may hold garbage, which is no trap.
  std::vector<std::string> Buffers;
};

struct Image;

class Interpreter {
public:
  /// Loads and relocates \p Object, which must outlive the interpreter.
  explicit Interpreter(const BpfObject &Object);
  /// Bare instructions, as one function named "main".
  Interpreter(StringRef Code, bool LittleEndian);
  ~Interpreter();

  bool defines(StringRef Function) const;

  /// Runs \p C on fresh globals. Its stated result is ignored.
  Execution run(const Call &C, const InterpreterOptions &Options = {}) const;

private:
  std::unique_ptr<Image> Program;
};

} // namespace bpfhunt

#endif
