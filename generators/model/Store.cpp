#include "generators/model/Store.h"

#include "generators/model/Arithmetic.h"

#include <cstring>

namespace bpfhunt {

/// An address is an object's number above a 32-bit offset. The numbers start
/// where no argument and no arithmetic is likely to come by.
constexpr uint64_t FirstObject = 0x5eed1e55;

static uint64_t objectOf(uint64_t Address) {
  return (Address >> 32) - FirstObject;
}
static uint64_t offsetOf(uint64_t Address) { return uint32_t(Address); }

Location Location::of(const Member &M, uint64_t Record) {
  return {Record + M.BitOffset / 8, M.Bits.value_or(0), M.BitOffset % 8};
}

uint64_t ValueStore::allocate(uint64_t Size) {
  Objects.push_back({std::vector<Byte>(Size)});
  return (FirstObject + Objects.size() - 1) << 32;
}

uint64_t ValueStore::allocate(StringRef Content) {
  uint64_t Address = allocate(Content.size());
  for (size_t I = 0; I < Content.size(); ++I)
    Objects.back().Bytes[I] = {static_cast<uint8_t>(Content[I]), 0xff};
  return Address;
}

uint64_t ValueStore::reached(uint64_t Address) const {
  return Objects[objectOf(Address)].Reached;
}

bool ValueStore::covers(uint64_t Address, uint64_t Size) {
  if (objectOf(Address) >= Objects.size())
    return false;
  Object &O = Objects[objectOf(Address)];
  uint64_t End = offsetOf(Address) + Size;
  if (End > O.Bytes.size())
    return false;
  O.Reached = std::max(O.Reached, End);
  return true;
}

ValueStore::Byte *ValueStore::access(uint64_t Address, uint64_t Size) {
  if (!covers(Address, Size))
    return nullptr;
  return Objects[objectOf(Address)].Bytes.data() + offsetOf(Address);
}

bool ValueStore::forEachPiece(
    Location At, const Type *T,
    function_ref<void(Byte &, unsigned, uint8_t, unsigned)> Visit) {
  unsigned Width = At.Bits ? At.Bits : T->size() * 8;
  Byte *Next = access(At.Address, (At.BitOffset + Width + 7) / 8);
  if (!Next)
    return false;
  // In big-endian order, both bytes and values are filled from the top.
  unsigned Skip = At.BitOffset;
  for (unsigned Done = 0; Done < Width; ++Next, Skip = 0) {
    unsigned Count = std::min(8 - Skip, Width - Done);
    Visit(*Next, BigEndian ? 8 - Skip - Count : Skip, (1 << Count) - 1,
          BigEndian ? Width - Done - Count : Done);
    Done += Count;
  }
  return true;
}

std::optional<Word> ValueStore::load(Location From, const Type *T) {
  Word Value = 0;
  bool Known = true;
  auto Read = [&](Byte &B, unsigned Lowest, uint8_t Mask, unsigned Place) {
    Known &= (B.Known >> Lowest & Mask) == Mask;
    Value |= Word(B.Value >> Lowest & Mask) << Place;
  };
  if (!forEachPiece(From, T, Read) || !Known || (T->isBoolean() && Value > 1))
    return std::nullopt;
  return From.Bits ? extend(Value, From.Bits, T->isSigned()) : fit(Value, T);
}

bool ValueStore::store(Location To, const Type *T, Word Value) {
  auto Write = [&](Byte &B, unsigned Lowest, uint8_t Mask, unsigned Place) {
    B.Value = (B.Value & ~(Mask << Lowest)) | (Value >> Place & Mask) << Lowest;
    B.Known |= Mask << Lowest;
  };
  return forEachPiece(To, T, Write);
}

bool ValueStore::copy(uint64_t To, uint64_t From, uint64_t Size) {
  Byte *Target = access(To, Size), *Source = access(From, Size);
  if (Target && Source)
    std::memmove(Target, Source, Size * sizeof(Byte));
  return !Size || (Target && Source);
}

bool ValueStore::fill(uint64_t To, uint8_t Value, uint64_t Size) {
  Byte *Target = access(To, Size);
  if (Target)
    std::fill_n(Target, Size, Byte{Value, 0xff});
  return !Size || Target;
}

} // namespace bpfhunt
