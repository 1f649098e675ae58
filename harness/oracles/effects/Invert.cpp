#include "harness/oracles/effects/Invert.h"

#include "llvm/ADT/APInt.h"

namespace bpfhunt::effects {

using enum ref::Opcode;
using ref::Term;

static constexpr unsigned MaxTermsVisited = 100;

static uint64_t maskOf(unsigned Width) { return ref::maskOf(Width); }

bool holdsAt(ref::Opcode Code, int Distance) {
  if (Code == Equal || Code == NotEqual)
    return !Distance == (Code == Equal);
  return Distance < (Code == LessOrEqual || Code == SignedLessOrEqual);
}

bool Inverter::either(function_ref<bool(bool)> Try) {
  Random = world::mix(Random, 0);
  size_t Before = Found.size();
  for (bool IsFirst : {bool(Random & 1), !(Random & 1)}) {
    if (Try(IsFirst))
      return true;
    Found.truncate(Before);
  }
  return false;
}

bool Inverter::solveInput(const Term &T, uint64_t Wanted, uint64_t Mask) {
  uint64_t Old = T.Number;
  for (const world::Assignment &Earlier : Found)
    if (Earlier.Place == T.Place && Earlier.Bytes * 8 == T.Width)
      Old = Earlier.Value;
  uint64_t New = (Old & ~Mask) | (Wanted & Mask);
  if (New && T.Number >= world::NullPage && Pinned.contains(T.Place))
    return false;
  if (T.Expected >= world::Sort::Pointer && New && New < world::NullPage)
    New = world::World::pointerAt(T.Place, T.Expected, Names);
  if (T.Expected == world::Sort::Flag && New > 1)
    return false;
  Found.push_back(T.as(New));
  return true;
}

bool Inverter::solveDistance(const Term &T, uint64_t Distance) {
  const Term &A = Log[T.A], &B = Log[T.B];
  return either([&](bool IsFirst) {
    return IsFirst ? solve(T.A, B.Number + Distance, ~0ULL)
                   : solve(T.B, A.Number - Distance, ~0ULL);
  });
}

bool Inverter::solveComparison(const Term &T, bool Wanted) {
  return llvm::any_of(std::array{0, 1, -1}, [&](int Distance) {
    return holdsAt(T.Code, Distance) == Wanted && solveDistance(T, Distance);
  });
}

/// For an operation with two operands, of which one is to change.
bool Inverter::solveOperand(const Term &T, bool IsFirst, uint64_t Wanted,
                            uint64_t Mask) {
  ref::TermId Own = IsFirst ? T.A : T.B;
  uint64_t Mine = Log[Own].Number, Other = Log[IsFirst ? T.B : T.A].Number;
  uint64_t Whole = (T.Number & ~Mask) | (Wanted & Mask);
  // A carry comes from any bit below.
  uint64_t Below = maskOf(llvm::bit_width(Mask));
  switch (T.Code) {
  case Add:
    return solve(Own, Whole - Other, Below);
  case Sub:
    return solve(Own, IsFirst ? Whole + Other : Other - Whole, Below);
  case Xor:
    return solve(Own, Wanted ^ Other, Mask);
  case Mul: {
    unsigned Zeros = llvm::countr_zero(Other);
    if (!Other || Whole & maskOf(Zeros))
      return false;
    uint64_t Inverse =
        llvm::APInt(64, Other >> Zeros).multiplicativeInverse().getZExtValue();
    return solve(Own, (Whole >> Zeros) * Inverse, Below >> Zeros);
  }
  case UDiv:
  case SDiv:
    return IsFirst && solve(Own, Whole * Other, ~0ULL);
  case URem:
  case SRem:
    return IsFirst && Whole < Other &&
           solve(Own, Mine - T.Number + Whole, ~0ULL);
  case Shl:
    return IsFirst && Other < T.Width && !(Wanted & Mask & maskOf(Other)) &&
           solve(Own, Wanted >> Other, Mask >> Other);
  case LShr:
  case AShr:
    return IsFirst && Other < T.Width &&
           (T.Code == AShr || !(Wanted & Mask & ~maskOf(T.Width - Other))) &&
           solve(Own, Wanted << Other, Mask << Other);
  default:
    return false;
  }
}

bool Inverter::solve(ref::TermId Id, uint64_t Wanted, uint64_t Mask) {
  const Term &T = Log[Id];
  Mask &= maskOf(T.Width);
  uint64_t Wrong = (T.Number ^ Wanted) & Mask;
  if (!Wrong)
    return true;
  if (Id <= ref::Terms::Opaque || T.Code == Constant || !Budget)
    return false;
  --Budget;
  const Term &A = Log[T.A], &B = Log[T.B];
  switch (T.Code) {
  case Input:
    return solveInput(T, Wanted, Mask);
  case Trunc:
    return solve(T.A, Wanted, Mask);
  case ZExt:
    return !(Wrong & ~maskOf(A.Width)) && solve(T.A, Wanted, Mask);
  case SExt:
    return !((ref::signedOf(Wanted, A.Width) ^ Wanted) & Mask) &&
           solve(T.A, Wanted, Mask);
  case SwapBytes:
    return solve(T.A, llvm::byteswap(Wanted) >> (64 - T.Width),
                 llvm::byteswap(Mask) >> (64 - T.Width));
  case Select:
    return either([&](bool Stays) {
      return Stays ? solve(A.Number ? T.B : T.C, Wanted, Mask)
                   : solve(A.Number ? T.C : T.B, Wanted, Mask) &&
                         solve(T.A, !A.Number, 1);
    });
  case And:
  case Or: {
    // Some bits need both operands to change, and the others either.
    uint64_t Both = Wrong & (T.Code == And ? Wanted : ~Wanted),
             Any = Wrong & ~Both;
    uint64_t Low = Any & maskOf(B.Code == Shl ? Log[B.B].Number : 64);
    return solve(T.A, Wanted, Both) && solve(T.B, Wanted, Both) &&
           (Low != Any
                ? solve(T.A, Wanted, Low) && solve(T.B, Wanted, Any & ~Low)
                : !Any || either([&](bool IsFirst) {
                    return solve(IsFirst ? T.A : T.B, Wanted, Any);
                  }));
  }
  default:
    if (ref::isComparison(T.Code))
      return solveComparison(T, Wanted & 1);
    return T.B && either([&](bool IsFirst) {
             return solveOperand(T, IsFirst, Wanted, Mask);
           });
  }
}

std::optional<Assignments> Inverter::separate(ref::TermId Id,
                                              uint64_t Distance) {
  Found.clear();
  Budget = MaxTermsVisited;
  if (!solveDistance(Log[Id], Distance) || Found.empty())
    return std::nullopt;
  return Found;
}

} // namespace bpfhunt::effects
