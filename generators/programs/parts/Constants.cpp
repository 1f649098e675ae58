// Numbers: the program's constants, and the arguments of its calls.

#include "generators/model/Arithmetic.h"
#include "generators/programs/accesses/Accesses.h"

namespace bpfhunt {

constexpr unsigned AverageCalls = 9;
/// An access is mostly right for every input or for none.
constexpr unsigned AverageCallsOfAccesses = 3;
constexpr unsigned MaxCalls = 16;
/// Where types end, and BPF's offsets and immediates.
constexpr unsigned EdgeBits[] = {7, 8, 15, 16, 31, 31, 32, 32, 63};

static uint64_t suggestNumber(Choices &Dice, ArrayRef<uint64_t> Known,
                              unsigned KnownWeight) {
  enum { Small, Edge, Power, Mask, Any32, Any64, Nearby };
  uint64_t Nudge = Dice.pick({0, 0, -1, -1, 1});
  uint64_t Sign = Dice.chance(25) ? -1 : 1;
  switch (
      Dice.weighted({30, 25, 8, 6, 10, 8, Known.empty() ? 0 : KnownWeight})) {
  case Small:
    return Sign * Dice.magnitude(0, 40);
  case Edge:
    return Sign * (uint64_t(1) << Dice.pick(EdgeBits)) + Nudge;
  case Power:
    return Sign * (uint64_t(1) << Dice.below(64)) + Nudge;
  case Mask: {
    uint64_t Ones = ~uint64_t(0) >> 8 * Dice.below(8);
    return Ones << 8 * Dice.below(8);
  }
  case Any32:
    return Sign * uint32_t(Dice.bits());
  case Any64:
    return Dice.bits();
  default:
    // The same low half under another high half tells 32 bits from 64.
    uint64_t High = Dice.chance(15) ? uint64_t(Dice.pick({1, -1})) << 32 : 0;
    uint64_t Near = Dice.pick(Known) ^ High;
    return Near + (Dice.chance(40) ? Nudge : 0);
  }
}

/// The choice is the number's place in 0, -1, 1, -2, 2, ...
static int64_t chooseNear(Author &A, unsigned KnownWeight) {
  uint64_t Place = A.Source.suggested([&](Choices &Dice) {
    uint64_t Number = suggestNumber(Dice, A.Constants, KnownWeight);
    return Number << 1 ^ -(Number >> 63);
  });
  return Place >> 1 ^ -(Place & 1);
}

int64_t chooseNumber(Author &A) {
  return A.Constants.emplace_back(chooseNear(A, /*KnownWeight=*/10));
}

Expr *writeConstant(Author &A, const Type *T) {
  int64_t Number = chooseNumber(A);
  return A.B.literal(T->size() > 8 ? Number : fit(Number, T));
}

static int64_t chooseArgument(Author &A) {
  return chooseNear(A, /*KnownWeight=*/70);
}

static Argument writeMemoryArgument(Author &A, const Variable &Pointer) {
  const Type *Element = Pointer.Ty->element();
  Argument Given;
  Given.Kind = hasQualifier(Element, TypeKind::Arena) ? Argument::Form::Arena
                                                      : Argument::Form::Bytes;
  uint64_t Size = Element->size() * Pointer.Extent;
  uint64_t Piece = Element->isRecord() ? 4 : Element->size();
  while (Given.Memory.size() < Size) {
    uint64_t Value = chooseArgument(A);
    for (uint64_t I = 0; I < Piece; ++I)
      Given.Memory +=
          char(Value >> 8 * (A.Compile.BigEndian ? Piece - 1 - I : I));
  }
  Given.Memory.resize(Size);
  return Given;
}

void writeInputs(Author &A, const Function &F) {
  A.Source.repeat("call", 1,
                  A.Rules.IsAboutAccesses ? AverageCallsOfAccesses
                                          : AverageCalls,
                  MaxCalls, [&] {
                    Call C{F.Name};
                    for (const Variable *V : F.Parameters) {
                      if (V->Extent == 0)
                        C.Arguments.push_back(writeRootArgument(A));
                      else if (V->Ty->is(TypeKind::Pointer))
                        C.Arguments.push_back(writeMemoryArgument(A, *V));
                      else
                        C.Arguments.push_back(
                            {.Value = uint64_t(fit(chooseArgument(A), V->Ty))});
                    }
                    A.Out.Calls.push_back(std::move(C));
                  });
}

} // namespace bpfhunt
