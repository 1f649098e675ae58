// Addresses, and the accesses that they allow.

#include "harness/machines/interpreter/Image.h"
#include "harness/machines/reference/Executor.h"

namespace bpfhunt::ref {

using enum Opcode;
using world::NullPage;

static constexpr uint64_t MaxStackObject = 16 << 20;

/// How far \p Address is into \p O. An arena has two windows.
static uint64_t offsetIn(const Object &O, uint64_t Address) {
  if (O.InArena && Address >> 32 == KernelArena)
    Address = UserArena << 32 | uint32_t(Address);
  return Address - O.Address;
}

Value Executor::offset(const Operation &Op) {
  const Value &Base = (*this)[Op.A], &By = (*this)[Op.B];
  if (Base.IsPoison || By.IsPoison)
    return Base.IsPoison ? Base : By;
  // Null plus an address is how some code makes a pointer.
  bool Swaps = By.Object && !Base.Object && !Op.Flags;
  Value Distance = Swaps ? By : asNumber(By);
  if (Base.Unknown || Distance.Unknown)
    return Op.Flags ? Value::poison() : Value::undefined(64);
  uint64_t From = Base.Number, To = From + uint64_t(Distance.Number);
  Value Result{.Number = To, .Object = Base.Object | Distance.Object};
  if (Base.Term || By.Term)
    Result.Term =
        Now.Log.add(Add, 64, To, Now.Log.of(Base, 64), Now.Log.of(By, 64));

  bool Descends = int64_t(Distance.Number) < 0;
  bool Breaks = (Op.Flags & NoUnsignedWrap && To < From) ||
                (Op.Flags & NoSignedWrap && (To < From) != Descends);
  if (Op.Flags && To != From && Base.Object) {
    // Where an object lies is the compiler's choice, so any flag holds it to
    // its bounds. The size of an extern is not known.
    const Object &O = Memory[Base.Object];
    Breaks |= offsetIn(O, From) > O.Size || offsetIn(O, To) > O.Size;
  } else if (Op.Flags & InBounds && To != From &&
             std::min(From, To) < NullPage) {
    Now.Wanted = world::Sort::Pointer;
    return Value::poison(From < NullPage ? Base.Term : By.Term);
  }
  return Breaks ? Value::poison(By.Term ? By.Term : Base.Term) : Result;
}

/// Nothing if the two numbers decide.
std::optional<Value> Executor::compareAddresses(const Operation &Op,
                                                const Value &A,
                                                const Value &B) const {
  if ((!A.Object && !B.Object) || A.IsPoison || B.IsPoison)
    return std::nullopt;
  auto Reaches = [&](const Value &V, uint64_t Beyond) {
    const Object &O = Memory[V.Object];
    return !V.Object || (O.IsAlive && offsetIn(O, V.Number) < O.Size + Beyond);
  };
  bool IsEquality = Op.Code == Equal || Op.Code == NotEqual;
  if (A.Object == B.Object)
    return IsEquality || (Reaches(A, 1) && Reaches(B, 1))
               ? std::nullopt
               : std::optional(Value::undefined(1));
  // Equal constants, functions and labels may be merged.
  auto MayMerge = [&](const Value &V) {
    return V.Object && Memory[V.Object].IsConstant;
  };
  bool IsNull = !A.Number || !B.Number;
  if (!IsEquality || A.Unknown || B.Unknown || (MayMerge(A) && MayMerge(B)) ||
      !Reaches(A, IsNull) || !Reaches(B, IsNull) || A.Number == B.Number)
    return Value::undefined(1);
  // An extern that may be null has a term, which the search needs.
  return IsNull && (A.Term || B.Term)
             ? std::nullopt
             : std::optional(Value{Op.Code == NotEqual});
}

bool Executor::castArena(const Operation &Op) {
  Value V = (*this)[Op.A];
  bool ToKernel = Op.Extra == 0;
  if (V.Object && !Memory[V.Object].InArena)
    return unsupported("it casts a pointer from outside the arena");
  if (V.isDefined() && V.Number && !Memory.isPrivate(V.Object)) {
    // The kernel keeps only the low half, so only these survive a cast.
    if (V.Number >> 32 != (ToKernel ? UserArena : KernelArena) ||
        uint32_t(V.Number) < NullPage) {
      Now.Wanted = world::Sort::ArenaPointer;
      return undefined(V);
    }
    V.Number = (ToKernel ? KernelArena : UserArena) << 32 | uint32_t(V.Number);
    V.Term = V.Term ? Terms::Opaque : 0;
  } else if (V.Unknown) {
    V = Value::undefined(64);
  }
  result(Op) = V;
  return true;
}

std::optional<Location> Executor::locate(const Value &Pointer, uint64_t Bytes,
                                         bool InArena, bool Writes) {
  Location At{uint64_t(Pointer.Number), Pointer.Object};
  bool IsAllowed = Pointer.isDefined();
  if (At.Object) {
    const Object &O = Memory[At.Object];
    if (At.Object < M.Globals.size() && !M.Globals[At.Object].Obstacle.empty())
      return unsupported(M.Globals[At.Object].Obstacle), std::nullopt;
    uint64_t Offset = offsetIn(O, At.Address);
    At.Address = O.Address + Offset;
    IsAllowed &= O.Kind <= Object::Role::Extern && O.IsAlive &&
                 Offset <= O.Size && Bytes <= O.Size - Offset &&
                 !(Writes && O.IsConstant) && (O.InArena || !InArena);
  } else {
    // The world leads to none of the program's own objects.
    uint64_t Window = At.Address >> 32, Last = At.Address + Bytes - 1;
    bool IsArena = Window == (InArena ? UserArena : KernelArena);
    IsAllowed &=
        Last >> 32 == Window &&
        (IsArena ? uint32_t(At.Address) >= NullPage &&
                       uint32_t(Last) < 2 * world::Origin
                 : !InArena && At.Address >= NullPage &&
                       (Window < FirstPrivateWindow || Window > INT32_MAX));
    if (IsArena)
      At.Address = UserArena << 32 | uint32_t(At.Address);
    if (!IsAllowed)
      Now.Wanted = InArena ? world::Sort::ArenaPointer : world::Sort::Pointer;
    else
      Now.Log.markBase(Pointer.Term);
  }
  if (!IsAllowed)
    return undefined(Pointer), std::nullopt;
  if (Writes ? At.Object < Unwritable
             : At.Object < Unreadable && !Memory[At.Object].IsConstant)
    doubt("a function does more than its attributes allow");
  return At;
}

void Executor::claim(Location At, uint64_t Bytes, const Access &How,
                     bool Writes) {
  for (uint64_t I = 0; How.Tag && I < Bytes; ++I)
    if (!Rules.allows(Memory.cell(At.Address + I).History, How.Tag, Writes))
      doubt("the source breaks the rules of type-based aliasing");
  if (!At.Object)
    return;
  const Object &O = Memory[At.Object];
  if ((At.Address - O.Address) % How.Alignment)
    doubt("the source makes a misaligned access");
  if (O.IsVolatileConstant && How.Ordering == Access::Order::Plain)
    for (uint64_t I = 0; I < Bytes; ++I)
      Now.DropsVolatile |= Outside
                               ->assigned(M.Globals[At.Object].Place +
                                          At.Address - O.Address + I)
                               .has_value();
}

bool Executor::access(const Operation &Op) {
  const Access &How = M.Accesses[Op.Extra];
  bool Writes = Op.Code == Store;
  unsigned Bytes = (Op.Width + 7) / 8;
  std::optional<Location> At =
      locate((*this)[Op.A], Bytes, How.InArena, Writes);
  if (!At)
    return false;
  claim(*At, Bytes, How, Writes);
  Now.Steps += 2;
  if (How.Expected == world::Sort::Integer)
    Memory.noteUse(*At, Bytes);
  if (Writes)
    Memory.store(*At, Op.Width, (*this)[Op.B]);
  else
    result(Op) = Memory.load(*At, Op.Width, How.Expected);

  using enum world::Event::Kind;
  bool MayFold = Memory[At->Object].IsConstant && !(Op.Flags & Strict);
  bool IsPrivate = Memory.isPrivate(At->Object),
       Updates = How.Ordering == Access::Order::Update;
  if (How.Ordering >= Access::Order::Single && !MayFold &&
      (!IsPrivate || (Updates && At->Object < M.Globals.size())))
    Now.Trace.Events.push_back({Updates ? Update
                                : How.Ordering == Access::Order::Ordered
                                    ? (Writes ? Release : Acquire)
                                    : (Writes ? Write : Read),
                                IsPrivate ? 0 : At->Address, Bytes, Where});
  return true;
}

bool Executor::accessRange(const Operation &Op) {
  const Access &How = M.Accesses[Op.Extra];
  Value Length = asNumber((*this)[Op.C]);
  if (!Length.isDefined())
    return undefined(Length);
  if (Length.Number > MaxSteps - Now.Steps)
    return stop(Run::Ending::TooLong, Length.Term);
  uint64_t Bytes = Length.Number;

  if (!Bytes)
    return true;
  Now.Steps += Bytes / 2;
  bool Writes = Op.Code != Claim || Op.Flags & Strict;
  std::optional<Location> To =
      locate((*this)[Op.A], Bytes, How.InArena, Writes);
  if (!To)
    return false;
  claim(*To, Bytes, How, Writes);
  for (uint64_t I = 0; Op.Code == Fill && I < Bytes; ++I)
    Memory.store(*To + I, 8, (*this)[Op.B]);
  if (Op.Code == Fill || Op.Code == Claim)
    return true;

  std::optional<Location> From =
      locate((*this)[Op.B], Bytes, How.SourceInArena, /*Writes=*/false);
  if (!From)
    return false;
  claim(*From, Bytes, {.Ordering = How.Ordering, .Tag = How.Tag}, false);
  uint64_t Apart = std::max(To->Address, From->Address) -
                   std::min(To->Address, From->Address);
  if (Op.Flags & Strict && Apart && Apart < Bytes)
    return undefined(Length);
  Memory.copy(*To, *From, Bytes);
  return true;
}

bool Executor::manageStack(const Operation &Op) {
  const Value &A = (*this)[Op.A];
  if (Op.Code != Allocate) {
    if (A.Object < M.Globals.size())
      return A.IsPoison ||
             unsupported("it marks the lifetime of what is not on the stack");
    Now.Steps += Memory[A.Object].Size / 64;
    Memory.setAlive(A.Object, Op.Code == StartLifetime);
    return true;
  }
  if (!A.isDefined())
    return undefined(A);
  if (A.Number > MaxStackObject)
    return stop(Run::Ending::TooLong, A.Term);
  ObjectId Id = Memory.allocate(A.Number, Op.Extra);
  if (Op.Flags & Strict)
    Memory.setAlive(Id, false);
  result(Op) = {.Number = Memory[Id].Address, .Object = Id};
  return true;
}

} // namespace bpfhunt::ref
