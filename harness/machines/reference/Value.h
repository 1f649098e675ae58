// A value of the IR interpreter: an integer or a pointer of up to 128 bits.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_VALUE_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_VALUE_H

#include <cstdint>

/// The reference: an interpreter of IR that knows what IR leaves undefined.
namespace bpfhunt::ref {

using Bits = unsigned __int128;
constexpr unsigned MaxWidth = 128;

inline Bits maskOf(unsigned Width) {
  return Width >= MaxWidth ? ~Bits(0) : (Bits(1) << Width) - 1;
}
inline __int128 signedOf(Bits Number, unsigned Width) {
  return __int128(Number << (MaxWidth - Width)) >> (MaxWidth - Width);
}

/// An index into Terms. 0 is for a value that no input has a part in.
using TermId = uint32_t;
/// An index into the objects of a run. 0 is for the world's own memory.
using ObjectId = uint32_t;

struct Value {
  /// Zero in the unknown bits and above the value's width.
  Bits Number = 0;
  /// The bits that a correct compiler may give any value: those of undef, and
  /// those that follow from a private address.
  Bits Unknown = 0;
  TermId Term = 0;
  /// What it is an address in.
  ObjectId Object = 0;
  bool IsPoison = false;

  bool isDefined() const { return !Unknown && !IsPoison; }
  static Value undefined(unsigned Width) { return {.Unknown = maskOf(Width)}; }
  static Value poison(TermId Cause = 0) {
    return {.Term = Cause, .IsPoison = true};
  }
};

} // namespace bpfhunt::ref

#endif
