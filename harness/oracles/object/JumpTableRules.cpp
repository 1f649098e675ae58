#include "harness/oracles/object/ObjectRules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Endian.h"

namespace bpfhunt {

void checkJumpTables(const BpfObject &Object, const Code &Text,
                     FlowReporter Report) {
  for (const JumpTable &Table : Text.JumpTables) {
    const CodeFunction &F = Text.Functions[Table.User];
    for (auto [Index, Entry] : llvm::enumerate(Table.Entries)) {
      int64_t Target = Entry / SlotBytes;
      StringRef Miss = Entry % SlotBytes ? "into the middle of an instruction"
                                         : missOf(Text, F, Target);
      if (!Miss.empty())
        Report(F,
               {FindingKind::Object, ("jump-table entry " + Miss).str(),
                formatv("entry {0} of {1} goes to {2}, but {3} has {4} slots",
                        Index, Table.Name->Name, F.place(Target), F.Name,
                        F.End - F.Begin)});
    }
  }
}

/// Adds the slots of \p F whose addresses are stored in data or loaded by code.
static void addLabels(const BpfObject &Object, const Code &Text,
                      const CodeFunction &F, llvm::DenseSet<int64_t> &Slots) {
  for (const Section &From : Object.sections()) {
    if (From.Name.starts_with(".debug") || From.Name.starts_with(".BTF"))
      continue;
    for (const Relocation &R : From.Relocations) {
      const Symbol &To = Object.symbols()[R.Symbol];
      StringRef Bytes = From.Data.substr(R.Offset, SlotBytes);
      if (To.SectionIndex != F.SectionIndex || Bytes.size() < SlotBytes)
        continue;
      uint64_t Addend =
          From.isCode()
              ? decodeInstruction(Bytes.data(), Object.isLittleEndian()).Imm
              : llvm::support::endian::read64(Bytes.data(), Object.byteOrder());
      Slots.insert((To.Value + Addend) / SlotBytes);
    }
  }
  for (const JumpTable &Table : Text.JumpTables)
    if (Text.Functions[Table.User].SectionIndex == F.SectionIndex)
      for (uint64_t Entry : Table.Entries)
        Slots.insert(Entry / SlotBytes);
}

// The kernel refuses unreachable instructions, and this pair of terminators
// once sent BranchFolding into an endless loop.
void checkStrayJumps(const BpfObject &Object, const Code &Text,
                     FlowReporter Report) {
  for (const CodeFunction &F : Text.Functions) {
    ArrayRef<Instruction> Slots = Text.sectionOf(F).Slots;
    SmallVector<size_t> Suspects;
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      if (I.isGotox() && F.contains(Slot + 1) && Slots[Slot + 1].isGoto())
        Suspects.push_back(Slot + 1);
    });
    if (Suspects.empty())
      continue;
    llvm::DenseSet<int64_t> Reached;
    addLabels(Object, Text, F, Reached);
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      if (std::optional<int64_t> Distance = I.branchDistance())
        Reached.insert(Slot + 1 + *Distance);
    });
    for (size_t Slot : Suspects)
      if (!Reached.contains(Slot))
        Report(F,
               showingAt(
                   F, Slot, Demand::NoSuchInstruction,
                   {FindingKind::Object, "stray jump after gotox",
                    formatv(
                        "`{0}` at {1} follows a gotox, and nothing leads to it",
                        Slots[Slot].print(), F.place(Slot))}));
  }
}

} // namespace bpfhunt
