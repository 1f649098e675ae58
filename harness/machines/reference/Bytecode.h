// A module as the IR interpreter runs it. Records, arrays and vectors are taken
// apart into scalars, and intrinsics and inline assembly into a few operations.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_BYTECODE_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_BYTECODE_H

#include "harness/machines/reference/Value.h"
#include "harness/machines/world/World.h"

#include <deque>

namespace bpfhunt::ref {

/// A register of a frame, or if it is negative the constant ~Slot.
using Slot = int32_t;

enum class Opcode : uint8_t {
  // To = A op B.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  // To = A op B, as one bit. Width is that of the operands. Extra numbers the
  // site for the search, or is 0.
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  SignedLess,
  SignedLessOrEqual,
  // To = op A. Extra is the width of A.
  ZExt,
  SExt,
  Trunc,
  SwapBytes,
  ReverseBits,
  CountOnes,
  CountLeadingZeros,
  CountTrailingZeros,
  Freeze,

  Move,
  Select,    ///< To = A ? B : C.
  Offset,    ///< To = the pointer A, moved by B bytes.
  AsPointer, ///< To = A, which is cast from an integer.
  CastArena, ///< To = A in the address space Extra.
  PoisonIf,  ///< To = A, or poison if B is set.
  Require,   ///< The run is undefined unless A is set.
  RequireDefined,
  /// To = A, B or C: three answers that a compiler is free to give.
  Guess,
  IsConstant,
  /// To = the root that has the name Texts[Extra]. C is its sort.
  Input,
  /// To = A in 64 bits, unless the input itself gives that root Width bits.
  Setting,

  Allocate,      ///< To = a new object of A bytes, aligned to Extra.
  StartLifetime, ///< Of the object that A points to.
  EndLifetime,
  // Extra is an index into Accesses.
  Load,  ///< To = *A.
  Store, ///< *A = B.
  Copy,  ///< C bytes from B to A.
  Fill,  ///< C bytes at A become B.
  Claim, ///< Tells the aliasing rules of an access of C bytes at A.

  Call,          ///< Calls[Extra], with results from To on.
  Return,        ///< Of the registers from A on.
  Jump,          ///< To the label Extra.
  Branch,        ///< To the label Extra if A is set, and otherwise on.
  BranchIfLabel, ///< To the label Extra if A is the address B.
  Unreachable,
  Unsupported, ///< For the reason Texts[Extra].
  /// From here on, a difference may be the source's fault: Texts[Extra].
  Doubt,

  Constant, ///< Only in terms.
};

inline bool isComparison(Opcode Code) {
  return Code >= Opcode::Equal && Code <= Opcode::SignedLessOrEqual;
}

enum OperationFlag : uint8_t {
  NoUnsignedWrap = 1,
  NoSignedWrap = 2,
  Exact = 4,
  Disjoint = 8,
  NonNegative = 16,
  SameSign = 32,
  InBounds = 64,
  /// For a count of zeros: zero is poison. For Copy: the two must not overlap.
  /// For Allocate: it is dead until its lifetime starts. For Claim: it writes.
  /// For Load: it is volatile.
  Strict = 128,
};

struct Operation {
  Opcode Code;
  uint8_t Width = 64;
  uint8_t Flags = 0;
  Slot To = 0, A = 0, B = 0, C = 0;
  uint32_t Extra = 0;
  /// An index into Locations.
  uint32_t Location = 0;
};

struct Access {
  enum class Order : uint8_t {
    Plain,
    /// Volatile or atomic, and too wide or unaligned for one instruction.
    Split,
    Single,  ///< The object must make this very access.
    Ordered, ///< The same, and it acquires or releases.
    Update,  ///< The store of an atomic read-modify-write.
  };
  Order Ordering = Order::Plain;
  world::Sort Expected = world::Sort::Integer;
  uint32_t Alignment = 1;
  /// An index into AliasTags, or 0 if it may alias anything.
  uint32_t Tag = 0;
  bool InArena = false, SourceInArena = false;
};

/// A type-based alias tag: the types from its base to the root, each with the
/// offset of the access in it.
using AliasTag = std::vector<std::pair<const void *, uint64_t>>;

/// One scalar that a call passes or returns.
struct Passing {
  enum class Extension : uint8_t { None, Zero, Sign };
  uint8_t Width = 64;
  Extension Extend = Extension::None;
  world::Sort Expected = world::Sort::Integer;
  /// What the callee may do through it, and whether it alone may.
  bool MayRead = true, MayWrite = true, IsRestrict = false;

  /// A narrower one leaves the rest of its register open.
  bool canHoldAddress() const { return Width == 64; }
};

struct Signature {
  std::vector<Passing> Parameters, Results;
  /// Equal for two that have one type and one calling convention.
  uint64_t Identity = 0;
  /// Whether it all travels in whole registers, as the world expects.
  bool IsPlain = true;
  bool MayRead = true, MayWrite = true, MayReturn = true, MayCallBack = true;
  /// Whether it may read all memory that is not the caller's alone.
  bool SeesAll = true;
};

struct CallSite {
  Slot Callee;
  std::vector<Slot> Arguments;
  Signature Type;
};

struct Function {
  StringRef Name;
  Signature Type;
  /// The parameters come first.
  uint32_t Registers = 0;
  std::vector<Operation> Code;
  /// Indices into Code.
  std::vector<uint32_t> Labels;
  /// Whether the world can call it.
  bool IsEntry = false;
};

/// One byte of memory.
struct Cell {
  uint8_t Number = 0, Unknown = 0xff;
  bool IsTouched : 1 = false, IsPoison : 1 = false, IsChanged : 1 = false;
  /// Which byte of the term or of the address it is, from the low end.
  uint8_t Part = 0;
  /// The aliasing rules' record of how it has been accessed.
  uint32_t History = 0;
  TermId Term = 0;
  ObjectId Object = 0;
};

/// A global, a function, a label or a piece of the stack.
struct Object {
  enum class Role : uint8_t { Stack, Variable, Extern, Function, Label };
  Role Kind = Role::Stack;
  bool IsShared = false, IsConstant = false, IsAlive = true, InArena = false;
  /// Whether a loader may change what it first holds.
  bool IsSettable = false;
  /// Whether it is settable only because its type is volatile.
  bool IsVolatileConstant = false;
  uint32_t Alignment = 1;
  uint64_t Address = 0, Size = 0;
};

struct Global : Object {
  StringRef Name;
  /// Where its first byte is in the world, if it is shared.
  uint64_t Place = 0;
  /// Empty if it is all zeros.
  std::vector<Cell> Initial;
  /// An index into Functions.
  uint32_t Body = 0;
  /// Why a run that uses it cannot be judged; empty if it can.
  StringRef Obstacle;
  /// For an extern: whether its address may be null, and whether calls of it
  /// only compute.
  bool IsOptional = false, OnlyComputes = false;
};

/// The windows of private objects start here.
constexpr uint64_t FirstPrivateWindow = 0x60000000;

inline uint64_t privateAddress(ObjectId Id) {
  return (FirstPrivateWindow + Id) << 32 | 0x80000000;
}

struct Module {
  bool LittleEndian = true;
  std::vector<Function> Functions;
  /// By ObjectId, so the first stands for none.
  std::vector<Global> Globals{1};
  std::vector<Value> Constants;
  std::vector<Access> Accesses;
  std::vector<AliasTag> AliasTags{1};
  std::vector<CallSite> Calls;
  std::deque<std::string> Texts;
  /// Files and lines. The first stands for none.
  std::vector<std::pair<StringRef, unsigned>> Locations{1};
  /// Whether what one call leaves in a static can matter to the next.
  bool HasState = false;
  /// Whether any pointer is promised to be the only way to its object.
  bool HasRestrict = false;
  /// Whether it has CO-RE queries that the world answers.
  bool AsksLoader = false;
};

} // namespace bpfhunt::ref

#endif
