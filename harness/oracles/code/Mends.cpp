#include "harness/oracles/code/Mends.h"

#include "harness/object/Code.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Endian.h"

#include <set>

namespace bpfhunt {

using namespace bpf;

/// Bounds on the work, which an object of any size and any loop must not pass.
static constexpr size_t MaxSlots = 1000, MaxObjectBytes = 256 << 10;
static constexpr uint64_t MaxSteps = 20'000;

namespace {
struct Mend {
  StringRef Fault;
  /// Changes the instruction, if it is of the sort.
  bool (*Apply)(Instruction &);
};

class Mender {
public:
  Mender(const BpfObject &Object, ArrayRef<Call> Calls,
         const InterpreterOptions &Options)
      : Object(Object), Text(Object), Calls(Calls), Options(Options) {}

  bool isSmall() const;
  bool mendsInstructions(const Mend &M) const;
  bool mendsJumpTables() const;

private:
  size_t fileOffset(uint32_t SectionIndex) const {
    return Object.sections()[SectionIndex].Data.data() - Object.bytes().data();
  }
  bool isRight(std::string Bytes) const;
  std::set<uint64_t> orphans() const;

  const BpfObject &Object;
  Code Text;
  ArrayRef<Call> Calls;
  const InterpreterOptions &Options;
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

bool Mender::isSmall() const {
  size_t Slots = 0;
  for (const CodeFunction &F : Text.Functions)
    Slots += F.End - F.Begin;
  for (const JumpTable &Table : Text.JumpTables)
    Slots += Table.Entries.size();
  return Slots <= MaxSlots && Object.bytes().size() <= MaxObjectBytes;
}

bool Mender::isRight(std::string Bytes) const {
  auto Changed = llvm::expectedToOptional(BpfObject::parse(std::move(Bytes)));
  if (!Changed)
    return false;
  Interpreter Program(**Changed);
  return llvm::all_of(Calls, [&](const Call &C) {
    Execution Run = Program.run(C, Options);
    return Run.Stopped == Trap::None && Run.Result == C.Result;
  });
}

/// Tries each instruction of the sort alone, then all of them.
bool Mender::mendsInstructions(const Mend &M) const {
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
std::set<uint64_t> Mender::orphans() const {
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
bool Mender::mendsJumpTables() const {
  constexpr uint64_t MaxDistance = 64 * SlotBytes;
  std::set<uint64_t> Labels, Orphans = orphans();
  for (const JumpTable &Table : Text.JumpTables)
    Labels.insert(Table.Entries.begin(), Table.Entries.end());
  for (uint64_t Label : Labels) {
    std::set<uint64_t> Places = Orphans;
    for (uint64_t By = SlotBytes; By <= std::min(Label, MaxDistance);
         By += SlotBytes)
      Places.insert(Label - By);
    for (uint64_t Place : Places) {
      std::string Bytes = Object.bytes().str();
      for (const JumpTable &Table : Text.JumpTables) {
        size_t First = fileOffset(Table.Name->SectionIndex) + Table.Offset;
        for (auto [Index, Entry] : llvm::enumerate(Table.Entries))
          if (Entry == Label)
            llvm::support::endian::write64(&Bytes[First + Index * sizeof Entry],
                                           Place, Object.byteOrder());
      }
      if (isRight(std::move(Bytes)))
        return true;
    }
  }
  return false;
}

std::string findMend(const BpfObject &Object, ArrayRef<Call> Calls,
                     InterpreterOptions Options) {
  Options.Cpu = InterpreterOptions().Cpu;
  Options.MaxSteps = MaxSteps;
  Mender Try(Object, Calls, Options);
  if (!Try.isSmall())
    return "";
  if (Try.mendsJumpTables())
    return MisplacedEntry.str();
  for (const Mend &M : Mends)
    if (Try.mendsInstructions(M))
      return M.Fault.str();
  return "";
}

} // namespace bpfhunt
