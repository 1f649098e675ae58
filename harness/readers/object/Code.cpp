#include "harness/readers/object/Code.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"

#include <set>

namespace bpfhunt {

CodeSection::CodeSection(StringRef Bytes, bool LittleEndian)
    : Slots(decodeInstructions(Bytes, LittleEndian)),
      StartsInstruction(Slots.size()) {
  for (size_t I = 0; I < Slots.size(); I += Slots[I].isWide() ? 2 : 1)
    StartsInstruction[I] = true;
}

std::string CodeFunction::place(int64_t Slot) const {
  int64_t Distance = Slot - int64_t(Begin);
  return (Name + (Distance < 0 ? "" : "+") + Twine(Distance)).str();
}

Code::Code(const BpfObject &Object) {
  for (const Section &S : Object.sections())
    Sections.emplace_back(S.isCode() ? S.Data : "", Object.isLittleEndian());
  for (const Symbol &S : Object.symbols()) {
    if (S.Type != llvm::ELF::STT_FUNC ||
        !Object.sections()[S.SectionIndex].isCode())
      continue;
    size_t Limit = Sections[S.SectionIndex].Slots.size();
    size_t Begin = std::min(S.Value / SlotBytes, Limit);
    Functions.push_back({S.Name, S.SectionIndex, Begin,
                         std::min(Begin + S.Size / SlotBytes, Limit)});
  }
  findJumpTables(Object);
}

void Code::forEachInstruction(
    const CodeFunction &F,
    function_ref<void(const Instruction &, size_t)> Visit) const {
  const CodeSection &S = sectionOf(F);
  for (size_t Slot = F.Begin; Slot < F.End; ++Slot)
    if (S.StartsInstruction[Slot])
      Visit(S.Slots[Slot], Slot);
}

/// The table that a load of \p Target plus \p Addend means. A load of a local
/// table is relocated against the section instead.
static const Symbol *tableAt(const BpfObject &Object, const Symbol &Target,
                             uint32_t Addend) {
  if (Target.Type != llvm::ELF::STT_SECTION)
    return &Target;
  for (const Symbol &S : Object.symbols())
    if (S.SectionIndex == Target.SectionIndex && S.Value == Addend && S.Size)
      return &S;
  return nullptr;
}

static std::vector<uint64_t> readEntries(StringRef Bytes,
                                         llvm::endianness Order) {
  std::vector<uint64_t> Entries;
  for (; Bytes.size() >= sizeof(uint64_t); Bytes = Bytes.substr(8))
    Entries.push_back(llvm::support::endian::read64(Bytes.data(), Order));
  return Entries;
}

void Code::findJumpTables(const BpfObject &Object) {
  const Section *Tables = Object.findSection(".jumptables");
  if (!Tables)
    return;
  for (auto [User, F] : llvm::enumerate(Functions)) {
    std::set<const Symbol *> Seen;
    for (const Relocation &R : Object.sections()[F.SectionIndex].Relocations) {
      const Symbol &Target = Object.symbols()[R.Symbol];
      size_t Slot = R.Offset / SlotBytes;
      if (&Object.sections()[Target.SectionIndex] != Tables ||
          !F.contains(Slot))
        continue;
      const Symbol *Table =
          tableAt(Object, Target, sectionOf(F).Slots[Slot].Imm);
      if (Table && Seen.insert(Table).second)
        JumpTables.push_back(
            {Table, Table->Value, User,
             readEntries(Tables->Data.substr(Table->Value, Table->Size),
                         Object.byteOrder())});
    }
  }
}

std::set<size_t> Code::blocksOf(const CodeFunction &F) const {
  std::set<size_t> Starts{F.Begin};
  forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
    if (std::optional<int64_t> Distance = I.branchDistance())
      Starts.insert(Slot + 1 + *Distance);
    if (I.branchDistance() || !I.fallsThrough())
      Starts.insert(Slot + 1);
  });
  std::erase_if(Starts, [&](size_t Slot) { return !F.contains(Slot); });
  return Starts;
}

uint64_t Code::frameBytesOf(const CodeFunction &F) const {
  int64_t Depth = 0;
  std::optional<uint8_t> Copy;
  forEachInstruction(F, [&](const Instruction &I, size_t) {
    if (I.isAlu() && !I.usesSrc() && Copy == I.Dst && I.operation() == bpf::Add)
      Depth = std::max(Depth, -int64_t(I.Imm));
    else if (!I.isAlu() &&
             llvm::is_contained({I.Src, I.Dst}, bpf::FramePointer))
      Depth = std::max(Depth, -int64_t(I.Offset));
    if (I.isAlu() && I.Src == bpf::FramePointer)
      Copy = I.Dst;
    else if (I.Dst == Copy)
      Copy.reset();
  });
  return Depth;
}

} // namespace bpfhunt
