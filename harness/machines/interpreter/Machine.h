// One run of an object.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_MACHINE_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_MACHINE_H

#include "harness/machines/interpreter/Environment.h"
#include "harness/machines/interpreter/Memory.h"
#include "harness/machines/interpreter/StandIn.h"

#include <array>

namespace bpfhunt {

/// What a run finds wherever the ABI promises nothing.
struct Garbage {
  uint64_t InRegisters;
  uint64_t OnStack;
};

class Machine {
public:
  /// Without \p Around, the object has only its own memory and stand-ins.
  Machine(const Image &Program, const InterpreterOptions &Options, Garbage Fill,
          Environment *Around = nullptr)
      : Program(Program), Options(Options), Fill(Fill), Around(Around),
        Mem(Program, Fill.OnStack) {
    R.fill(Fill.InRegisters);
  }

  /// May be called once.
  Execution run(const CodeFunction &Entry, ArrayRef<Argument> Arguments);

  // For an environment.

  /// Where argument \p Index of the next call is.
  uint64_t &argument(size_t Index);
  /// Where word \p Index, 0 or 1, of a result is.
  uint64_t &result(size_t Index) { return R[Index * 2]; }
  void clobberArguments();
  /// Runs \p F until it returns; false if the run ends before that.
  bool invoke(const CodeFunction &F);
  Memory &memory() { return Mem; }
  const Execution &outcome() const { return Outcome; }

private:
  using Registers = std::array<uint64_t, bpf::FramePointer + 1>;
  struct Caller {
    const CodeFunction *Function;
    size_t Pc;
    Registers Saved;
    std::vector<uint64_t> Incoming;
  };

  // These return whether to go on.
  bool step(const Operation &Op);
  bool load(uint64_t Address, unsigned Bytes, uint64_t &Value,
            Atomicity How = Atomicity::None);
  bool store(uint64_t Address, unsigned Bytes, uint64_t Value,
             Atomicity How = Atomicity::None);
  bool loadPacket(const Operation &Op);
  bool arithmetic(const Operation &Op);
  bool castArena(const Operation &Op);
  bool control(const Operation &Op);
  bool jump(int64_t Target);
  bool transfer(const Operation &Op);
  bool atomic(const Operation &Op);
  bool call(uint64_t Address);
  bool callStandIn(StringRef Name);
  bool copyOrFill(bool IsFill);
  bool computeWide(StringRef Name);
  bool moveStackArgument(const Operation &Op);
  bool leave();
  bool refuse(const Operation &Op);
  bool trapAccess(uint64_t Address);
  bool trap(Trap Why, const Twine &What);

  void enter(const CodeFunction &F);
  void resume(const CodeFunction &F, size_t At);
  const Prototype *prototypeOf(StringRef Name) const;

  const Image &Program;
  const InterpreterOptions &Options;
  Garbage Fill;
  Environment *Around;
  Memory Mem;
  Registers R;
  const CodeFunction *Function = nullptr;
  /// Of the function's section.
  const Operation *Operations = nullptr;
  /// The slot after the instruction that is running.
  size_t Pc = 0;
  std::vector<Caller> Callers;
  /// The arguments on the stack: this function's, and those for its next call.
  std::vector<uint64_t> Incoming, Outgoing;
  StandIn Trace{""};
  Execution Outcome;
};

} // namespace bpfhunt

#endif
