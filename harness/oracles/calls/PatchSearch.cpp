#include "harness/oracles/calls/PatchSearch.h"

#include "harness/machines/interpreter/Encoding.h"
#include "harness/readers/object/Code.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Endian.h"

#include <set>

namespace bpfhunt {

using namespace bpf;

/// Bounds on the work, which an object of any size must not pass.
static constexpr size_t SlotsForUsual = 1000, SlotsForAny = 150,
                        MaxObjectBytes = 256 << 10;

namespace {
struct Mend {
  StringRef Fault;
  /// Changes the instruction, if it is of the sort.
  bool (*Apply)(Instruction &);
};

/// A field of an instruction, and the other values that are tried for it.
struct Field {
  StringRef Fault;
  unsigned Values;
  /// Gives it value number \p N, if the instruction has the field.
  bool (*Set)(Instruction &, int N);
};

class PatchSearch {
public:
  PatchSearch(const BpfObject &Object, ObjectTest IsRight)
      : Object(Object), Text(Object), IsRight(IsRight) {}

  bool isSmall(size_t MaxSlots) const;
  bool mendsInstructions(const Mend &M) const;
  bool mendsJumpTables() const;
  /// What some change of this field of one instruction says is wrong.
  std::string mendAny(const Field &F) const;
  bool isRight(std::string Bytes) const;

  /// The last object that was found to be right.
  mutable std::string Mended;

private:
  size_t fileOffset(uint32_t SectionIndex) const {
    return Object.sections()[SectionIndex].Data.data() - Object.bytes().data();
  }
  std::set<uint64_t> orphans() const;

  const BpfObject &Object;
  Code Text;
  ObjectTest IsRight;
};
} // namespace

static bool fetch(Instruction &I) {
  bool Updates = I.kind() == Stx && I.mode() == Atomic &&
                 llvm::is_contained({Add, Or, And, Xor}, I.Imm);
  I.Imm |= Fetch;
  return Updates;
}

static bool narrowComparison(Instruction &I) {
  bool Compares = I.kind() == Jmp && I.branchDistance() && !I.isGoto();
  I.Opcode ^= Jmp ^ Jmp32;
  return Compares;
}

static bool narrowMove(Instruction &I) {
  bool Moves = I.Opcode == (Alu64 | Mov | FromReg) && I.Offset == 0;
  I.Opcode ^= Alu64 ^ Alu32;
  return Moves;
}

static bool flipExtension(Instruction &I) {
  bool Loads = I.kind() == Ldx && I.accessBytes() < 8;
  I.Opcode ^= Mem ^ MemSx;
  return Loads;
}

/// Those that seldom mend by chance come first.
static constexpr Mend Mends[] = {
    {"an atomic that should fetch", fetch},
    {"a 64-bit jump that should compare 32 bits", narrowComparison},
    {"a 64-bit move that should clear the high half", narrowMove},
    {"a load with the wrong extension", flipExtension},
};

static bool accessesMemory(const Instruction &I) {
  return I.kind() >= Ldx && I.kind() <= Stx;
}

/// -1, 1, -2, 2 and so on.
static int stepOf(int N) { return N % 2 ? N / 2 + 1 : -N / 2 - 1; }

static constexpr Field Fields[] = {
    {"the wrong offset", 64,
     [](Instruction &I, int N) {
       I.Offset += stepOf(N) * (accessesMemory(I) ? I.accessBytes() : 1);
       return !I.isAlu() && !I.isWide();
     }},
    {"the wrong source register", FramePointer + 1,
     [](Instruction &I, int N) {
       I.Src = N;
       return accessesMemory(I) || I.usesSrc();
     }},
    {"the wrong first register", FramePointer + 1,
     [](Instruction &I, int N) { return I.Dst = N, true; }},
    {"the wrong operation", 256,
     [](Instruction &I, int N) {
       Instruction Old =
           std::exchange(I, {uint8_t(N), I.Dst, I.Src, I.Offset, I.Imm});
       return I.isAlu() == Old.isAlu() && I.isControl() == Old.isControl() &&
              !I.isExit();
     }},
    {"the wrong constant", 64,
     [](Instruction &I, int N) {
       I.Imm = uint32_t(I.Imm) + stepOf(N);
       return !I.usesSrc();
     }},
};

static StringRef sortOf(const Instruction &I) {
  if (accessesMemory(I))
    return I.kind() == Ldx ? "a load" : "a store";
  if (I.isControl())
    return I.isCall() ? "a call" : "a jump";
  return I.isWide() || I.operation() == Mov ? "a move" : "arithmetic";
}

std::string PatchSearch::mendAny(const Field &Changed) const {
  std::string Fault;
  for (const CodeFunction &F : Text.Functions)
    Text.forEachInstruction(F, [&](const Instruction &Old, size_t Slot) {
      for (unsigned N = 0; Fault.empty() && N < Changed.Values; ++N) {
        Instruction New = Old;
        if (!Changed.Set(New, N) || !isValidEncoding(New))
          continue;
        std::string Bytes = Object.bytes().str();
        encodeInstruction(New,
                          &Bytes[fileOffset(F.SectionIndex) + Slot * SlotBytes],
                          Object.isLittleEndian());
        if (isRight(std::move(Bytes)))
          Fault = (sortOf(Old) + " with " + Changed.Fault).str();
      }
    });
  return Fault;
}

bool PatchSearch::isSmall(size_t MaxSlots) const {
  size_t Slots = 0;
  for (const CodeFunction &F : Text.Functions)
    Slots += F.End - F.Begin;
  for (const JumpTable &Table : Text.JumpTables)
    Slots += Table.Entries.size();
  return Slots <= MaxSlots && Object.bytes().size() <= MaxObjectBytes;
}

bool PatchSearch::isRight(std::string Bytes) const {
  auto Changed = llvm::expectedToOptional(BpfObject::parse(std::move(Bytes)));
  if (!Changed || !IsRight(**Changed))
    return false;
  Mended = (*Changed)->bytes();
  return true;
}

/// Tries each instruction of the sort alone, then all of them.
bool PatchSearch::mendsInstructions(const Mend &M) const {
  std::string All = Object.bytes().str();
  bool Found = false;
  for (const CodeFunction &F : Text.Functions)
    Text.forEachInstruction(F, [&](Instruction I, size_t Slot) {
      if (Found || !M.Apply(I))
        return;
      std::string One = Object.bytes().str();
      size_t At = fileOffset(F.SectionIndex) + Slot * SlotBytes;
      encodeInstruction(I, &One[At], Object.isLittleEndian());
      encodeInstruction(I, &All[At], Object.isLittleEndian());
      Found = isRight(std::move(One));
    });
  return Found || (All != Object.bytes() && isRight(std::move(All)));
}

/// The offsets of code that nothing leads to.
std::set<uint64_t> PatchSearch::orphans() const {
  std::set<uint64_t> Starts, Targets;
  for (const CodeFunction &F : Text.Functions)
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      if (!I.fallsThrough() && F.contains(Slot + 1))
        Starts.insert((Slot + 1) * SlotBytes);
      if (std::optional<int64_t> Distance = I.branchDistance())
        Targets.insert((Slot + 1 + *Distance) * SlotBytes);
    });
  for (const JumpTable &Table : Text.JumpTables)
    Targets.insert(Table.Entries.begin(), Table.Entries.end());
  return llvm::set_difference(Starts, Targets);
}

/// Moves each label back, or to an orphan, in all the tables that hold it.
bool PatchSearch::mendsJumpTables() const {
  constexpr uint64_t MaxDistance = 64 * SlotBytes;
  std::set<uint64_t> Labels, Orphans = orphans();
  for (const JumpTable &Table : Text.JumpTables)
    Labels.insert(Table.Entries.begin(), Table.Entries.end());
  // A label that moves forward may mend a call by skipping another's fault.
  for (bool MovesBack : {true, false})
    for (uint64_t Label : Labels) {
      std::set<uint64_t> Places = Orphans;
      for (uint64_t By = SlotBytes; By <= std::min(Label, MaxDistance);
           By += SlotBytes)
        Places.insert(Label - By);
      std::erase_if(
          Places, [&](uint64_t Place) { return (Place < Label) != MovesBack; });
      for (uint64_t Place : Places) {
        std::string Bytes = Object.bytes().str();
        for (const JumpTable &Table : Text.JumpTables) {
          size_t First = fileOffset(Table.Name->SectionIndex) + Table.Offset;
          for (auto [Index, Entry] : llvm::enumerate(Table.Entries))
            if (Entry == Label)
              llvm::support::endian::write64(
                  &Bytes[First + Index * sizeof Entry], Place,
                  Object.byteOrder());
        }
        if (isRight(std::move(Bytes)))
          return true;
      }
    }
  return false;
}

Patch findPatch(const BpfObject &Object, bool TriesAny, ObjectTest IsRight) {
  PatchSearch Try(Object, IsRight);
  if (!Try.isSmall(SlotsForUsual) || IsRight(Object))
    return {};
  if (Try.mendsJumpTables())
    return {"a jump-table entry that skips the start of its block",
            /*IsInData=*/true, Try.Mended};
  for (const Mend &M : Mends)
    if (Try.mendsInstructions(M))
      return {M.Fault.str(), /*IsInData=*/false, Try.Mended};
  if (TriesAny && Try.isSmall(SlotsForAny))
    for (const Field &F : Fields)
      if (std::string Fault = Try.mendAny(F); !Fault.empty())
        return {Fault, /*IsInData=*/false, Try.Mended};
  return {};
}

} // namespace bpfhunt
