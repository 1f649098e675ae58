// Makes a CALL line into a program that a kernel can load: a few instructions
// that pass the arguments, then every function that they reach, as compiled.
// Externs and helpers become stand-ins, and all data lies in one map.

#ifndef BPFHUNT_HARNESS_MACHINES_KERNEL_PROGRAMLINKER_H
#define BPFHUNT_HARNESS_MACHINES_KERNEL_PROGRAMLINKER_H

#include "harness/case/Call.h"
#include "harness/case/Prototype.h"
#include "harness/readers/object/Code.h"

#include <map>

namespace bpfhunt {

class ProgramLinker {
public:
  /// \p Object is little-endian. Both must outlive the linker.
  ProgramLinker(const BpfObject &Object, const Prototypes &Types);

  /// The instructions for \p C, a call of a function of \p Type. An error says
  /// why no loader could make them.
  Expected<std::string> link(const Call &C, const Prototype &Type);

  /// What the map holds, for all of the programs so far.
  const std::string &data() const { return Data; }

private:
  /// A function of the object, or else the name of a stand-in.
  using Callee = std::pair<const CodeFunction *, std::string>;

  void emit(uint8_t Opcode, uint8_t Dst, uint8_t Src = 0, int32_t Imm = 0,
            int16_t Offset = 0) {
    Slots.push_back({Opcode, Dst, Src, Offset, Imm});
  }
  void emitWide(uint8_t Dst, uint64_t Value, uint8_t Src = 0);
  void emitAddress(uint8_t Dst, uint64_t Offset);
  void emitCall(Callee Target);
  Error emitStandIn(const std::string &Name);
  Error emitFunction(const CodeFunction &F);
  Error emitLocalCall(const CodeFunction &F, size_t Slot, const Symbol *Base);
  Expected<uint64_t> addressOf(const Symbol &S);
  Expected<uint64_t> addData(StringRef Initial, uint64_t Size);

  const BpfObject &Object;
  const Prototypes &Types;
  Code Text;
  std::string Data;
  /// Offsets in Data, by section or common symbol.
  std::map<const void *, uint64_t> Placed;

  // Of the program being linked.
  std::vector<Instruction> Slots;
  std::vector<std::pair<size_t, Callee>> Calls;
};

} // namespace bpfhunt

#endif
