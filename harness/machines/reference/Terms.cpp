#include "harness/machines/reference/Terms.h"

#include "llvm/ADT/SetVector.h"

namespace bpfhunt::ref {

static constexpr size_t MaxTerms = 100'000, MaxVisited = 256, MaxOffsets = 64;

TermId Terms::push(const Term &New) {
  if (All.size() >= MaxTerms)
    return Opaque;
  All.push_back(New);
  return All.size() - 1;
}

TermId Terms::input(uint64_t Place, unsigned Bytes, uint64_t Number,
                    world::Sort Expected) {
  return push({.Code = Opcode::Input,
               .Width = uint8_t(Bytes * 8),
               .Expected = Expected,
               .Number = Number,
               .Place = Place});
}

TermId Terms::of(const Value &V, unsigned Width) {
  if (V.Term > Opaque)
    return V.Term;
  return Width > 64
             ? Opaque
             : push({.Width = uint8_t(Width), .Number = uint64_t(V.Number)});
}

TermId Terms::add(Opcode Code, unsigned Width, Bits Number, TermId A, TermId B,
                  TermId C) {
  if (Width > 64 || A == Opaque || B == Opaque || C == Opaque)
    return Opaque;
  return push({.Code = Code,
               .Width = uint8_t(Width),
               .A = A,
               .B = B,
               .C = C,
               .Number = uint64_t(Number & maskOf(Width))});
}

TermId Terms::extract(TermId Whole, unsigned Shift, unsigned Width) {
  if (Whole <= Opaque)
    return Whole;
  unsigned Before = All[Whole].Width;
  uint64_t Number = All[Whole].Number >> Shift;
  if (Shift)
    Whole = add(Opcode::LShr, Before, Number, Whole, of({Shift}, Before));
  return Width == Before ? Whole
                         : add(Width < Before ? Opcode::Trunc : Opcode::ZExt,
                               Width, Number, Whole);
}

TermId Terms::baseOf(TermId Id) const {
  for (size_t Step = 0; Id > Opaque && Step < MaxOffsets; ++Step) {
    const Term &T = All[Id];
    if (T.Code == Opcode::Input)
      return Id;
    if (T.Code == Opcode::Add)
      // An address is larger than what is added to it, unless it is null.
      Id = signedOf(All[T.B].Number, T.Width) >
                   std::max<__int128>(All[T.A].Number, world::Origin - 1)
               ? T.B
               : T.A;
    else if (T.Code == Opcode::ZExt || T.Code == Opcode::Sub)
      Id = T.A;
    else
      break;
  }
  return 0;
}

void Terms::markBase(TermId Address) {
  if (TermId Base = baseOf(Address))
    All[Base].IsBase = true;
}

std::vector<TermId> Terms::inputsOf(TermId Id) const {
  llvm::SmallSetVector<TermId, 16> Reached;
  Reached.insert(Id);
  std::vector<TermId> Inputs;
  for (size_t Next = 0; Next < std::min(Reached.size(), MaxVisited); ++Next) {
    const Term &T = All[Reached[Next]];
    if (T.Code == Opcode::Input)
      Inputs.push_back(Reached[Next]);
    for (TermId Operand : {T.A, T.B, T.C})
      if (Operand)
        Reached.insert(Operand);
  }
  return Inputs;
}

} // namespace bpfhunt::ref
