// Runs a module on an input, and records what the world sees. It stops where
// the IR's meaning does, so a finished run is what every correct compile does.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_EXECUTOR_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_EXECUTOR_H

#include "harness/machines/reference/Aliasing.h"
#include "harness/machines/reference/Storage.h"
#include "harness/machines/world/Helpers.h"

#include "llvm/ADT/StringMap.h"

namespace bpfhunt::ref {

/// A comparison that the input has a part in.
struct Comparison {
  /// Hashes of the operation, and of the calls that led to it.
  uint64_t Site, Context;
  TermId Term;
  /// How many branches had been taken.
  uint32_t PathLength;
};

struct Run {
  enum class Ending { Finished, Undefined, TooLong, Unsupported };
  Ending End = Ending::Finished;
  /// Why it is unsupported, with no name or number from the case.
  StringRef Obstacle;
  /// The value that made it undefined or long, and the sort of pointer that
  /// this should have been, if any.
  TermId Culprit = 0;
  world::Sort Wanted = world::Sort::Integer;

  /// Why the source may be at fault if the object acts otherwise; empty if it
  /// cannot be.
  StringRef Doubt;
  /// Whether it read a volatile constant that the input sets, and not with a
  /// volatile load.
  bool DropsVolatile = false;
  /// Whether it took an answer that the compiler is free to give otherwise.
  bool Guessed = false;
  /// Whether the compiler may hold back stores to shared memory past a call.
  bool DefersStores = false;

  world::Trace Trace;
  Terms Log;
  std::vector<Comparison> Comparisons;
  /// The conditions of its branches.
  std::vector<TermId> Path;
  /// The places of 32-bit inputs that it cast to pointers.
  std::vector<uint64_t> PacketFields;
  uint64_t Steps = 0;
};

/// How many answers there are to a guess.
constexpr unsigned GuessAnswers = 3;

class Executor {
public:
  explicit Executor(const Module &M);

  /// Calls \p Functions in turn. The result lasts until the next run.
  const Run &run(ArrayRef<const Function *> Functions, world::World &In,
                 uint64_t MaxSteps, unsigned Answer = 0);

  /// What a call of \p Address is called in inputs and messages.
  const world::Helper &calleeAt(uint64_t Address);

private:
  using Values = SmallVector<Value, 2>;

  // Those that return bool say whether the run goes on.
  bool stop(Run::Ending Why, TermId Culprit = 0);
  bool undefined(const Value &Culprit);
  bool unsupported(StringRef Why);
  void doubt(StringRef Why);

  const Value &operator[](Slot S) const {
    return S < 0 ? M.Constants[~S] : Registers[Frame + S];
  }
  Value &result(const Operation &Op) { return Registers[Frame + Op.To]; }

  // Executor.cpp: control and arithmetic.
  bool execute(const Function &F, ArrayRef<Value> Arguments, Values &Results);
  bool step(const Operation &Op);
  bool decide(const Value &Condition);
  bool arithmetic(const Operation &Op);
  void comparison(const Operation &Op);
  void conversion(const Operation &Op);
  void select(const Operation &Op);
  Value asNumber(const Value &V) const;
  Value input(const Twine &Name, unsigned Width, world::Sort Expected);

  // ExecutorMemory.cpp.
  Value offset(const Operation &Op);
  std::optional<Value> compareAddresses(const Operation &Op, const Value &A,
                                        const Value &B) const;
  bool castArena(const Operation &Op);
  std::optional<Location> locate(const Value &Pointer, uint64_t Bytes,
                                 bool InArena, bool Writes);
  void claim(Location At, uint64_t Bytes, const Access &How, bool Writes);
  bool access(const Operation &Op);
  bool accessRange(const Operation &Op);
  bool manageStack(const Operation &Op);

  // ExecutorCalls.cpp.
  bool call(const Operation &Op);
  bool callWorld(const Value &Callee, const Signature &Type,
                 ArrayRef<Value> Arguments, Values &Results);
  bool callBack(const world::Helper &Callee, const std::string &Name,
                const Signature &Type, ArrayRef<Value> Arguments,
                unsigned Index);
  void fillBuffers(const world::Helper &Callee, bool IsHelper,
                   const std::string &Name, const Signature &Type,
                   ArrayRef<Value> Arguments, world::Event &Resume);
  bool enter(const Function &F, uint64_t Index, ArrayRef<Value> Arguments,
             std::vector<world::Word> Words, Values &Results);
  Values inputsFor(ArrayRef<Passing> Types,
                   function_ref<std::string(unsigned)> NameOf,
                   std::vector<world::Word> &Words);
  world::Word observeBehind(const Value &Private, unsigned Levels);
  std::vector<world::Word> observe(ArrayRef<Value> All,
                                   ArrayRef<Passing> Types);

  const Module &M;
  Run Now;
  Storage Memory;
  Aliasing Rules;
  world::World *Outside = nullptr;
  uint64_t MaxSteps = 0;
  unsigned Answer = 0;

  std::vector<Value> Registers;
  /// Where the registers of the running function start.
  size_t Frame = 0;
  unsigned Depth = 0;
  uint64_t Context = 0;
  uint32_t Where = 0;
  /// Objects below these ids are not to be read, or written, by what runs now.
  ObjectId Unreadable = 0, Unwritable = 0;

  std::map<uint64_t, world::Helper> Callees;
  llvm::DenseMap<const world::Helper *, unsigned> CallCounts;
};

} // namespace bpfhunt::ref

#endif
