#include "harness/machines/interpreter/Image.h"

#include "harness/machines/interpreter/Encoding.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm::ELF;

namespace bpfhunt {

using namespace bpf;

static constexpr uint64_t MaxSegmentBytes = 64 << 20, ArenaGap = 4096;

uint64_t ArenaLayout::place(uint64_t Size) {
  uint64_t Address = UserArena << 32 | Next;
  Next += llvm::alignTo(Size, ArenaGap) + ArenaGap;
  return Address;
}

void Image::addSegment(Segment S, bool InArena) {
  if (S.Size > MaxSegmentBytes)
    S.Kind = Segment::Role::Unusable;
  InArena &= S.Kind != Segment::Role::Unusable;
  S.Base = InArena ? Arena.place(S.Size) : segmentBase(Segments.size());
  Segments.push_back(std::move(S));
}

void Image::addCode(const CodeSection &Code, uint64_t Base) {
  std::vector<Operation> &Ready = Operations.emplace_back();
  for (auto [Slot, I] : llvm::enumerate(Code.Slots)) {
    Operation &Op = Ready.emplace_back(Operation{I});
    Op.StartsInstruction = Code.StartsInstruction[Slot];
    if (!Op.StartsInstruction || !isValidEncoding(I) ||
        (I.isWide() && Slot + 1 == Code.Slots.size())) {
      Op.Needs = movesStackArgument(I) ? NeedsStackArguments
                 : needsLoader(I)      ? NeedsLoader
                                       : NeedsValidEncoding;
      continue;
    }
    Op.Needs = I.leastCpu();
    if (I.isWide())
      Op.Value = llvm::Make_64(Code.Slots[Slot + 1].Imm, I.Imm);
    else if (I.isCall() && I.Src == LocalCall)
      Op.Value = Base + (Slot + 1 + I.Imm) * SlotBytes;
    else if (I.isCall())
      Op.Value = uint32_t(I.Imm);
  }
}

void Image::indexFunctions() {
  for (auto [Index, F] : llvm::enumerate(Functions)) {
    uint64_t Address = Segments[F.SectionIndex].Base + F.Begin * SlotBytes;
    // An empty function shares its address with the next.
    if (F.Begin != F.End || !Entries.count(Address))
      Entries[Address] = Index;
  }
}

void Image::placeSymbols(const BpfObject &Object) {
  for (const Symbol &S : Object.symbols()) {
    if (S.SectionIndex) {
      Symbols.push_back(Segments[S.SectionIndex].Base + S.Value);
      continue;
    }
    addSegment({S.Undefined ? Segment::Role::Extern : Segment::Role::Variable,
                S.Name, 0, S.Undefined ? 0 : S.Size});
    Symbols.push_back(Segments.back().Base);
  }
}

void Image::relocateCode(size_t Index, const Relocation &R, uint64_t Address) {
  if (R.Offset / SlotBytes >= Operations[Index].size())
    return;
  Operation &Op = Operations[Index][R.Offset / SlotBytes];
  if (R.Type == R_BPF_64_64 && Op.isWide())
    Op.Value = Address + Op.Imm;
  else if (R.Type == R_BPF_64_32 && Op.isCall())
    Op.Value = Address + (int64_t(Op.Imm) + 1) * SlotBytes;
  else
    Op.Needs = NeedsLoader;
}

void Image::relocateData(size_t Index, const Relocation &R, uint64_t Address) {
  Segment &S = Segments[Index];
  StringRef Addend = S.Initial.substr(R.Offset, sizeof(uint64_t));
  // Before LLVM 13, data used R_BPF_64_64 as well.
  if ((R.Type != R_BPF_64_ABS64 && R.Type != R_BPF_64_64) ||
      Addend.size() < sizeof(uint64_t)) {
    S.Kind = Segment::Role::Unusable;
    return;
  }
  S.Pointers.emplace_back(
      R.Offset, Address + llvm::support::endian::read64(
                              Addend.data(), byteOrderOf(LittleEndian)));
}

static Segment::Role roleOf(const Section &S) {
  if (S.isCode())
    return Segment::Role::Code;
  if (S.Flags & SHF_WRITE)
    return Segment::Role::Variable;
  return S.Flags & SHF_ALLOC || S.Name == ".jumptables"
             ? Segment::Role::Constant
             : Segment::Role::Unusable;
}

Image::Image(const BpfObject &Object) : LittleEndian(Object.isLittleEndian()) {
  Code Text(Object);
  for (auto [S, Slots] : llvm::zip(Object.sections(), Text.Sections)) {
    addSegment({roleOf(S), S.Name, 0, S.Size, S.Data}, isArenaSection(S.Name));
    addCode(Slots, Segments.back().Base);
  }
  Functions = Text.Functions;
  indexFunctions();

  // The entries of a table are offsets, with no relocation. A loader adds the
  // section of the function that uses it.
  for (const JumpTable &Table : Text.JumpTables) {
    uint64_t Base = Segments[Functions[Table.User].SectionIndex].Base;
    for (auto [Index, Entry] : llvm::enumerate(Table.Entries))
      Segments[Table.Name->SectionIndex].Pointers.emplace_back(
          Table.Offset + Index * sizeof(uint64_t), Base + Entry);
  }

  placeSymbols(Object);
  for (auto [Index, S] : llvm::enumerate(Object.sections()))
    for (const Relocation &R : S.Relocations) {
      if (S.isCode())
        relocateCode(Index, R, Symbols[R.Symbol]);
      else if (Segments[Index].Kind != Segment::Role::Unusable)
        relocateData(Index, R, Symbols[R.Symbol]);
    }
}

Image::Image(StringRef Bytes, bool LittleEndian) : LittleEndian(LittleEndian) {
  addSegment({Segment::Role::Code, "code", 0, Bytes.size()});
  addCode(CodeSection(Bytes, LittleEndian), Segments[0].Base);
  // With no symbols, a function starts wherever a call goes, and may reach
  // every instruction after that.
  size_t End = Operations[0].size();
  Functions.push_back({"main", 0, 0, End});
  for (const Operation &Op : Operations[0]) {
    uint64_t Slot = (Op.Value - Segments[0].Base) / SlotBytes;
    if (Op.isCall() && Op.Src == LocalCall && Slot < End)
      Functions.push_back({"function", 0, Slot, End});
  }
  indexFunctions();
}

const CodeFunction *Image::findFunction(StringRef Name) const {
  for (const CodeFunction &F : Functions)
    if (F.Name == Name)
      return &F;
  return nullptr;
}

const Segment *Image::segmentAt(uint64_t Address) const {
  uint64_t Index = (Address >> 32) - FirstSegment;
  return Index < Segments.size() ? &Segments[Index] : nullptr;
}

} // namespace bpfhunt
