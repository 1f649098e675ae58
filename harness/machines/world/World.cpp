#include "harness/machines/world/World.h"

#include "harness/machines/interpreter/Image.h"

namespace bpfhunt::world {

World::World(const Input &In, Places &Names, bool LittleEndian)
    : Names(Names), Seed(In.Seed), LittleEndian(LittleEndian) {
  for (const Assignment &A : In.Assignments)
    for (unsigned I = 0; I < A.Bytes; ++I)
      Assigned[A.Place + I] = A.Value >> shiftOfByte(I, A.Bytes, LittleEndian);
  Made = Assigned;
}

uint64_t tellingNumber(uint64_t Random, unsigned Bits) {
  uint64_t Any = mix(Random, 1);
  uint64_t Edge = uint64_t(1)
                  << (std::min(8u << Any % 4, Bits) - 1) << (Any >> 2 & 1);
  switch (Random % 8) {
  case 0:
    return Any % 2;
  case 1:
  case 2:
    return Any % 64;
  case 3:
    return -(1 + Any % 16);
  case 4:
    return Edge - 1 + (Any >> 3) % 3;
  case 5:
    return Any >> (Random >> 3) % 64;
  default:
    return Any;
  }
}

uint64_t World::pointerAt(uint64_t Place, Sort Kind, Places &Names) {
  constexpr uint64_t Pages = 0x4000, PageBytes = 0x10000;
  return Kind == Sort::ArenaPointer
             ? (UserArena << 32 | Origin) + mix(Place, 0) % Pages * PageBytes
             : Names.pointee(Place);
}

uint64_t World::make(uint64_t Place, unsigned Bytes, Sort Expected) {
  uint64_t Random = mix(Seed, Place), Any = mix(Random, 2);
  if (Expected >= Sort::Pointer)
    return pointerAt(Place, Expected, Names);
  if (Expected == Sort::Flag)
    return Any % 2;
  if (Expected == Sort::Status && Any % 2)
    return 0;
  // Registers of a traced function are integers that hold pointers.
  if (Bytes == 8 && Any % 8 == 2)
    return Names.pointee(Place);
  // Small numbers keep loops short and indices in bounds. Large ones differ in
  // every bit.
  switch (Seed % 4) {
  case 0:
    return Random % 8;
  case 1:
    return 1 + Random % 100;
  case 2:
    return tellingNumber(Random, Bytes * 8);
  default:
    return Random;
  }
}

uint64_t World::read(uint64_t Place, unsigned Bytes, Sort Expected) {
  std::optional<uint64_t> Fresh;
  uint64_t Value = 0;
  for (unsigned I = 0; I < Bytes; ++I) {
    unsigned Shift = shiftOfByte(I, Bytes, LittleEndian);
    std::optional<uint8_t> &Byte = Made[Place + I];
    if (!Byte) {
      if (!Fresh)
        Fresh = make(Place, Bytes, Expected);
      Byte = *Fresh >> Shift;
    }
    Value |= uint64_t(*Byte) << Shift;
  }
  return Value;
}

} // namespace bpfhunt::world
