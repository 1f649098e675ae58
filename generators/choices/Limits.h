// Sizes, offsets and counts on the limits of the fields that have to hold them.

#ifndef BPFHUNT_GENERATORS_CHOICES_LIMITS_H
#define BPFHUNT_GENERATORS_CHOICES_LIMITS_H

#include "generators/choices/Choices.h"

namespace bpfhunt {

// Each limit is a power of two, and is named by its exponent.

/// The stores that a copy or a fill may take before it needs a library.
constexpr unsigned InlineStoreBits = 7;
/// The bytes of a function's stack.
constexpr unsigned StackBits = 9;
/// The signed offset of a load, a store or a branch.
constexpr unsigned OffsetBits = 15;
/// The same if it is taken as unsigned, and the length of a list in BTF.
constexpr unsigned ShortBits = 16;
/// The bytes before a member whose offset in bits BTF has 24 bits for, or 32.
constexpr unsigned BitfieldOffsetBits = 21, MemberOffsetBits = 29;
/// A signed immediate.
constexpr unsigned ImmediateBits = 31;
/// The same if it is taken as unsigned, and a size or a count in BTF.
constexpr unsigned WordBits = 32;

/// A positive number that is at most \p Slack from one of \p Limits, and more
/// often below it than above. It takes one choice, and a lower one gives a
/// lower number, so shrinking finds the least that fails.
uint64_t nearLimit(Choices &Source, ArrayRef<unsigned> Limits, uint64_t Slack);

} // namespace bpfhunt

#endif
