// Instructions as bytes, for tests that need what no compiler emits.

#ifndef BPFHUNT_TEST_UNIT_CODE_ASSEMBLE_H
#define BPFHUNT_TEST_UNIT_CODE_ASSEMBLE_H

#include "harness/readers/object/Instruction.h"

namespace bpfhunt {

inline std::string assemble(ArrayRef<Instruction> Slots,
                            bool LittleEndian = true) {
  std::string Bytes(Slots.size() * SlotBytes, 0);
  for (size_t I = 0; I < Slots.size(); ++I)
    encodeInstruction(Slots[I], &Bytes[I * SlotBytes], LittleEndian);
  return Bytes;
}

} // namespace bpfhunt

#endif
