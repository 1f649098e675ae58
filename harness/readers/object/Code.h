// The code of a BPF object: its instructions, functions and jump tables.

#ifndef BPFHUNT_HARNESS_READERS_OBJECT_CODE_H
#define BPFHUNT_HARNESS_READERS_OBJECT_CODE_H

#include "harness/readers/object/BpfObject.h"
#include "harness/readers/object/Instruction.h"

#include <set>

namespace bpfhunt {

struct CodeSection {
  std::vector<Instruction> Slots;
  /// False for the second half of a 64-bit immediate load.
  std::vector<bool> StartsInstruction;

  CodeSection(StringRef Bytes, bool LittleEndian);
};

struct CodeFunction {
  StringRef Name;
  uint32_t SectionIndex = 0;
  /// Slots of the section, cut to its size.
  size_t Begin = 0, End = 0;

  bool contains(int64_t Slot) const {
    return Slot >= int64_t(Begin) && Slot < int64_t(End);
  }
  /// "name+12", counting slots.
  std::string place(int64_t Slot) const;
};

/// A table in .jumptables, as one function that loads its address sees it.
struct JumpTable {
  const Symbol *Name;
  /// Where it starts in .jumptables.
  uint64_t Offset;
  /// An index into Code::Functions.
  size_t User;
  /// Byte offsets into the user's section, cut to what .jumptables holds.
  std::vector<uint64_t> Entries;
};

struct Code {
  /// Numbered as in the object. Empty for sections of data.
  std::vector<CodeSection> Sections;
  std::vector<CodeFunction> Functions;
  std::vector<JumpTable> JumpTables;

  explicit Code(const BpfObject &Object);

  const CodeSection &sectionOf(const CodeFunction &F) const {
    return Sections[F.SectionIndex];
  }
  /// Calls \p Visit with each instruction of \p F and its slot.
  void forEachInstruction(
      const CodeFunction &F,
      function_ref<void(const Instruction &, size_t Slot)> Visit) const;

  /// The first slot of each basic block of \p F.
  std::set<size_t> blocksOf(const CodeFunction &F) const;

  /// How far below r10 \p F reaches, directly or by adding to a copy of it.
  uint64_t frameBytesOf(const CodeFunction &F) const;

private:
  void findJumpTables(const BpfObject &Object);
};

} // namespace bpfhunt

#endif
