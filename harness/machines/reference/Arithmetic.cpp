#include "harness/machines/reference/Arithmetic.h"

#include "llvm/ADT/APInt.h"

namespace bpfhunt::ref {

using enum Opcode;

static Value partly(Bits Number, Bits Unknown, unsigned Width) {
  return {Number & ~Unknown & maskOf(Width), Unknown & maskOf(Width)};
}

template <typename T> static bool overflows(Opcode Code, T A, T B, T &Result) {
  return Code == Add   ? __builtin_add_overflow(A, B, &Result)
         : Code == Sub ? __builtin_sub_overflow(A, B, &Result)
                       : __builtin_mul_overflow(A, B, &Result);
}

static Value addOrMultiply(const Operation &Op, const Value &A,
                           const Value &B) {
  Bits Number, Unknown = A.Unknown | B.Unknown;
  bool Wraps = overflows(Op.Code, A.Number, B.Number, Number) ||
               Number > maskOf(Op.Width);
  if (Op.Flags & NoUnsignedWrap && (Wraps || Unknown))
    return Value::poison();
  if (__int128 Signed; Op.Flags & NoSignedWrap)
    if (Unknown ||
        overflows(Op.Code, signedOf(A.Number, Op.Width),
                  signedOf(B.Number, Op.Width), Signed) ||
        Signed != signedOf(Signed, Op.Width))
      return Value::poison();
  // A carry reaches every bit above the lowest that is unknown.
  return partly(Number, Unknown | -Unknown, Op.Width);
}

static std::optional<Value> divide(const Operation &Op, const Value &A,
                                   const Value &B) {
  bool IsSigned = Op.Code == SDiv || Op.Code == SRem;
  Bits Least = Bits(1) << (Op.Width - 1);
  if (!B.isDefined() || !B.Number ||
      (IsSigned && B.Number == maskOf(Op.Width) &&
       (!A.isDefined() || A.Number == Least)))
    return std::nullopt;
  Bits Quotient =
      IsSigned ? signedOf(A.Number, Op.Width) / signedOf(B.Number, Op.Width)
               : A.Number / B.Number;
  Bits Rest = (A.Number - Quotient * B.Number) & maskOf(Op.Width);
  if (A.IsPoison || (Op.Flags & Exact && (Rest || A.Unknown)))
    return Value::poison();
  return partly(Op.Code == UDiv || Op.Code == SDiv ? Quotient : Rest,
                A.Unknown ? ~Bits(0) : 0, Op.Width);
}

static Value shift(const Operation &Op, const Value &A, const Value &B) {
  if (B.Unknown || B.Number >= Op.Width || (Op.Flags && A.Unknown))
    return Value::poison();
  unsigned By = B.Number;
  auto Shifted = [&](Bits X) -> Bits {
    return Op.Code == Shl    ? X << By
           : Op.Code == LShr ? X >> By
                             : signedOf(X, Op.Width) >> By;
  };
  Value Result = partly(Shifted(A.Number), Shifted(A.Unknown), Op.Width);
  if ((Op.Flags & Exact && A.Number & maskOf(By)) ||
      (Op.Flags & NoUnsignedWrap && Result.Number >> By != A.Number) ||
      (Op.Flags & NoSignedWrap &&
       signedOf(Result.Number, Op.Width) >> By != signedOf(A.Number, Op.Width)))
    return Value::poison();
  return Result;
}

std::optional<Value> calculate(const Operation &Op, const Value &A,
                               const Value &B) {
  if (Op.Code >= UDiv && Op.Code <= SRem)
    return divide(Op, A, B);
  if (A.IsPoison || B.IsPoison)
    return Value::poison();
  Bits MayBeSet = (A.Number | A.Unknown) & (B.Number | B.Unknown);
  Bits Unknown = A.Unknown | B.Unknown;
  switch (Op.Code) {
  case And:
    return partly(A.Number & B.Number, Unknown & MayBeSet, Op.Width);
  case Or:
    if (Op.Flags & Disjoint && MayBeSet)
      return Value::poison();
    return Value{A.Number | B.Number, Unknown & ~(A.Number | B.Number)};
  case Xor:
    return partly(A.Number ^ B.Number, Unknown, Op.Width);
  case Shl:
  case LShr:
  case AShr:
    return shift(Op, A, B);
  default:
    return addOrMultiply(Op, A, B);
  }
}

Value compare(const Operation &Op, const Value &A, const Value &B) {
  Bits Sign = Bits(1) << (Op.Width - 1), Unknown = A.Unknown | B.Unknown;
  if (A.IsPoison || B.IsPoison ||
      (Op.Flags & SameSign && ((A.Number ^ B.Number) | Unknown) & Sign))
    return Value::poison();
  if (Op.Code == Equal || Op.Code == NotEqual) {
    bool Differ = (A.Number ^ B.Number) & ~Unknown;
    return !Differ && Unknown ? Value::undefined(1)
                              : Value{Differ == (Op.Code == NotEqual)};
  }
  if (Unknown)
    return Value::undefined(1);
  Bits Bias = Op.Code >= SignedLess ? Sign : 0;
  bool AllowsEqual = Op.Code == LessOrEqual || Op.Code == SignedLessOrEqual;
  return {(A.Number ^ Bias) < (B.Number ^ Bias) ||
          (AllowsEqual && A.Number == B.Number)};
}

static Bits rearrange(Opcode Code, Bits Number, unsigned Width) {
  llvm::APInt Wide(Width, {uint64_t(Number), uint64_t(Number >> 64)});
  switch (Code) {
  case CountOnes:
    return Wide.popcount();
  case CountLeadingZeros:
    return Wide.countl_zero();
  case CountTrailingZeros:
    return Wide.countr_zero();
  default:
    Wide = (Code == SwapBytes ? Wide.byteSwap() : Wide.reverseBits())
               .zext(MaxWidth);
    return Bits(Wide.getRawData()[1]) << 64 | Wide.getRawData()[0];
  }
}

Value convert(const Operation &Op, const Value &A) {
  unsigned From = Op.Extra, To = Op.Width;
  if (A.IsPoison)
    return Op.Code == Freeze ? Value::undefined(To) : A;
  if (Op.Flags && A.Unknown)
    return Value::poison();
  switch (Op.Code) {
  case Freeze:
    return A;
  case ZExt:
    if (Op.Flags & NonNegative && signedOf(A.Number, From) < 0)
      return Value::poison();
    return partly(A.Number, A.Unknown, To);
  case SExt:
    return partly(signedOf(A.Number, From), signedOf(A.Unknown, From), To);
  case Trunc:
    if ((Op.Flags & NoUnsignedWrap && A.Number > maskOf(To)) ||
        (Op.Flags & NoSignedWrap &&
         signedOf(A.Number, To) != signedOf(A.Number, From)))
      return Value::poison();
    return partly(A.Number, A.Unknown, To);
  case SwapBytes:
  case ReverseBits:
    return {rearrange(Op.Code, A.Number, To),
            rearrange(Op.Code, A.Unknown, To)};
  default:
    if (Op.Flags & Strict && !A.Number)
      return Value::poison();
    return A.Unknown ? Value::undefined(To)
                     : Value{rearrange(Op.Code, A.Number, To)};
  }
}

} // namespace bpfhunt::ref
