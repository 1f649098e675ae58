// How the values of one run follow from its input. The search reads this to
// work out which input takes another branch.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_TERMS_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_TERMS_H

#include "harness/machines/reference/Bytecode.h"

namespace bpfhunt::ref {

struct Term {
  Opcode Code = Opcode::Constant;
  /// Of its value.
  uint8_t Width = 64;
  /// For an input.
  world::Sort Expected = world::Sort::Integer;
  /// Whether memory was accessed from it.
  bool IsBase = false;
  /// Each is an earlier term, or 0.
  TermId A = 0, B = 0, C = 0;
  /// What it came to in this run.
  uint64_t Number = 0;
  /// For an input.
  uint64_t Place = 0;

  world::Assignment as(uint64_t Other) const {
    return {Place, uint8_t(Width / 8), Other};
  }
};

class Terms {
public:
  /// Follows from the input, in a way that was not recorded.
  static constexpr TermId Opaque = 1;

  void clear() { All.resize(Opaque + 1); }
  size_t size() const { return All.size(); }
  const Term &operator[](TermId Id) const { return All[Id]; }

  TermId input(uint64_t Place, unsigned Bytes, uint64_t Number,
               world::Sort Expected);
  /// The term of \p V, which is made if it has none.
  TermId of(const Value &V, unsigned Width);
  TermId add(Opcode Code, unsigned Width, Bits Number, TermId A, TermId B = 0,
             TermId C = 0);
  /// \p Width bits of \p Whole, from bit \p Shift on.
  TermId extract(TermId Whole, unsigned Shift, unsigned Width);

  /// The input that the address \p Id is an offset from, or 0.
  TermId baseOf(TermId Id) const;
  void markBase(TermId Address);
  /// The inputs that \p Id follows from, or the nearest of them.
  std::vector<TermId> inputsOf(TermId Id) const;

private:
  TermId push(const Term &New);

  std::vector<Term> All{Opaque + 1};
};

} // namespace bpfhunt::ref

#endif
