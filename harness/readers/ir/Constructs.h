// What IR asks of the backend beyond plain integer code. A refusal, or code
// that cannot be run, is the source's doing only if its construct is here.

#ifndef BPFHUNT_HARNESS_READERS_IR_CONSTRUCTS_H
#define BPFHUNT_HARNESS_READERS_IR_CONSTRUCTS_H

#include "harness/support/LLVM.h"

#include <set>
#include <string>

namespace bpfhunt::ir {

enum Construct : uint64_t {
  // Calls.
  StackArguments = 1 << 0, ///< Arguments that need over five registers.
  WideResult = 1 << 1,     ///< A result that is not one scalar.
  ByValue = 1 << 2,
  Variadic = 1 << 3,
  OtherConvention = 1 << 4,
  IndirectCall = 1 << 5,
  ForbiddenCall = 1 << 6, ///< Of a function with the attribute `error`.
  Exceptions = 1 << 7,

  // What becomes a call of a library.
  FloatingPoint = 1 << 8,
  WideArithmetic = 1 << 9, ///< Products, quotients and shifts over 64 bits.
  LargeCopy = 1 << 10,     ///< Too long to be expanded, or of unknown length.
  Trap = 1 << 11,
  StackProtector = 1 << 12,

  // Atomics.
  AtomicAccess = 1 << 13,     ///< A load or a store.
  SequentialAccess = 1 << 14, ///< The same, with seq_cst.
  AtomicResult = 1 << 15,     ///< The old value is used.
  FetchAtomic = 1 << 16,      ///< and, or, xor, sub, xchg or cmpxchg.
  WordFetchAtomic = 1 << 17,  ///< The same, of 32 bits.
  OddAtomic = 1 << 18,        ///< Any other operation or width, or a fence.

  // Control and the frame.
  IndirectBranch = 1 << 19, ///< Or the address of a label.
  Loop = 1 << 20,
  DynamicStack = 1 << 21,
  FrameAddress = 1 << 22,

  // Data.
  SignedDivision = 1 << 23,
  AddressSpace = 1 << 24,
  IntegerAsPointer = 1 << 25,
  ThreadLocal = 1 << 26,
  ComputedInitializer = 1 << 27, ///< More than an address plus an offset.
  DataInBss = 1 << 28,
  CoreIntrinsic = 1 << 29,
  LoaderIntrinsic = 1 << 30, ///< Packet loads, and loads by descriptor.

  // Inline assembly.
  AsmStatement = 1ULL << 31, ///< Even an empty one.
  AsmCode = 1ULL << 32,
  AsmGoto = 1ULL << 33,
  /// A directive, or a jump to no label: code that the compiler cannot follow.
  AsmPlacesCode = 1ULL << 34,

  /// More arguments than the stack takes, where there is one for them.
  OverlongArguments = 1ULL << 35,
};

struct Constructs {
  uint64_t Present = 0;
  /// The mnemonics, registers and symbols of the inline assembly.
  std::set<std::string, std::less<>> AsmWords;
  /// The newest -mcpu=vN that a function asks for by itself, or 0.
  unsigned Cpu = 0;

  bool hasAny(uint64_t Wanted) const { return Present & Wanted; }
  void add(const Constructs &Other) {
    Present |= Other.Present;
    AsmWords.insert(Other.AsmWords.begin(), Other.AsmWords.end());
    Cpu = std::max(Cpu, Other.Cpu);
  }
};

} // namespace bpfhunt::ir

#endif
