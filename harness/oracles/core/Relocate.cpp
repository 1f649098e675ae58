#include "harness/oracles/core/Relocate.h"

#include "harness/btf/WellFormed.h"
#include "harness/object/Instruction.h"
#include "llvm/Support/MathExtras.h"

namespace bpfhunt {

using btf::Access;
using btf::Btf;
using btf::CoreKind;
using btf::TypeKind;

/// BPF_CORE_SPEC_MAX_LEN.
constexpr size_t MaxSteps = 64;

/// \p Name without its ___flavor.
static StringRef essenceOf(StringRef Name) {
  size_t At = Name.rfind("___");
  return At && At != StringRef::npos && At + 3 < Name.size()
             ? Name.take_front(At)
             : Name;
}

static bool isSameKind(const btf::Type &A, const btf::Type &B) {
  return A.Is == B.Is || (A.isEnum() && B.isEnum());
}

/// Steps to the member \p Name, looking inside anonymous members too.
static bool enterNamed(const Btf &Target, Access &Path, StringRef Name,
                       unsigned &Budget) {
  const btf::Type &Record = Target.stripped(Path.Type);
  if (!Record.isRecord() || Path.Steps.size() >= MaxSteps)
    return false;
  for (auto [Index, Member] : llvm::enumerate(Record.Entries)) {
    if ((Member.Name != Name && !Member.Name.empty()) || !Budget)
      continue;
    --Budget;
    Access Inner = Path;
    Inner.enterMember(Target, Index);
    if (Member.Name == Name || enterNamed(Target, Inner, Name, Budget)) {
      Path = std::move(Inner);
      return true;
    }
  }
  return false;
}

static bool followField(const Btf &Local, const Access &From, const Btf &Target,
                        Access &To) {
  // Anonymous members may fan out, and in broken BTF without end.
  unsigned Budget = 1 << 16;
  for (const Access::Step &Step : From.Steps) {
    const btf::Type &At = Target.stripped(To.Type);
    if (To.Steps.empty()) {
      To.enterElement(Target, To.Root, Step.Index);
    } else if (!Step.Record) {
      // A flexible array has no elements, and any index.
      if (At.Is != TypeKind::Array ||
          (At.Extra && uint32_t(Step.Index) >= At.Extra))
        return false;
      To.enterElement(Target, At.Target, Step.Index);
    } else if (StringRef Name = Local[Step.Record].Entries[Step.Index].Name;
               !Name.empty() && !enterNamed(Target, To, Name, Budget)) {
      return false;
    }
  }
  const btf::Type &A = Local[Local.innermost(From.Type)];
  const btf::Type &B = Target[Target.innermost(To.Type)];
  return isSameKind(A, B) || (A.isRecord() && B.isRecord());
}

/// What \p From refers to in the type \p Root of the target, if anything.
static std::optional<Access> translate(const Btf &Local, const Access &From,
                                       CoreKind Is, const Btf &Target,
                                       btf::TypeId Root) {
  Access To;
  To.Root = To.Type = Root;
  if (btf::isAboutField(Is) && !followField(Local, From, Target, To))
    return std::nullopt;
  if (!btf::isAboutEnumerator(Is))
    return To;
  const btf::Type &Enum = Target.stripped(Root);
  for (const btf::Entry &Enumerator : Enum.Entries)
    if (Enum.isEnum() &&
        essenceOf(Enumerator.Name) == essenceOf(From.Last->Name)) {
      To.Last = &Enumerator;
      return To;
    }
  return std::nullopt;
}

/// Gives the load \p I the size of its field on the target. A loader resizes
/// only whole, unsigned fields. A wider load or a narrower store would also
/// break what the optimizer may assume.
static bool resize(Instruction &I, const Btf &Local, const Access &From,
                   const Btf &Target, const Access &To) {
  const btf::Type &Old = Local[Local.innermost(From.Type)];
  const btf::Type &New = Target[Target.innermost(To.Type)];
  if (bool(From.bitfieldWidth()) != bool(To.bitfieldWidth()))
    return false;
  if (Old.Size == New.Size || From.bitfieldWidth())
    return true;
  bool IsMemory = !I.isAlu() && !I.isWide();
  if (Old.isRecord())
    return !IsMemory;
  if (I.kind() != bpf::Ldx || I.mode() != bpf::Mem || Old.Is != TypeKind::Int ||
      Old.isSigned() || New.isSigned() || I.accessBytes() != Old.Size ||
      New.Size > Old.Size || !llvm::isPowerOf2_32(New.Size))
    return false;
  I.Opcode = bpf::Ldx | bpf::Mem |
             (New.Size == 1   ? bpf::Byte
              : New.Size == 2 ? bpf::Half
                              : bpf::Word);
  return true;
}

/// The value of \p R on the target; none to poison it. May resize \p I.
static std::optional<uint64_t> resolve(const btf::CoreRecord &R,
                                       const Btf &Local, const Btf &Target,
                                       bool LittleEndian, Instruction &I) {
  Expected<Access> From = followAccess(Local, R);
  if (!From) {
    llvm::consumeError(From.takeError());
    return std::nullopt;
  }
  const btf::Type &Root = Local[R.Root];
  // A loader drops a nameless member at the end of a path.
  bool EndsNameless = From->Last && From->Last->Name.empty();
  if (R.Is == CoreKind::LocalTypeId || R.Is == CoreKind::TypeMatches ||
      Root.Name.empty() || EndsNameless)
    return std::nullopt;

  std::optional<uint64_t> Value;
  Instruction Original = I;
  for (auto [Id, Candidate] : llvm::enumerate(Target.Types)) {
    if (Candidate.Name != essenceOf(Root.Name) || !isSameKind(Root, Candidate))
      continue;
    std::optional<Access> To = translate(Local, *From, R.Is, Target, Id);
    if (!To)
      continue;
    std::optional<uint64_t> Next = valueOf(Target, *To, R.Is, LittleEndian);
    I = Original;
    // Candidates that disagree make the relocation ambiguous.
    if (!Next || (Value && Value != Next) ||
        (R.Is == CoreKind::FieldOffset &&
         !resize(I, Local, *From, Target, *To)))
      return std::nullopt;
    Value = Next;
  }
  // What the target lacks does not exist, and as a type it has size and id 0.
  bool HasDefault =
      R.Is == CoreKind::FieldExists ||
      (!btf::isAboutField(R.Is) && R.Is != CoreKind::EnumeratorValue);
  return Value || !HasDefault ? Value : 0;
}

std::string relocate(const BpfObject &Object, const Btf &Local,
                     const Btf &Target,
                     function_ref<bool(const btf::CoreRecord &)> IsTrusted) {
  std::string Bytes = Object.bytes().str();
  bool LittleEndian = Object.isLittleEndian();
  for (const btf::CoreRecord &R : Local.Relocations) {
    if (!btf::isInstruction(R.At, Object))
      continue;
    StringRef Code = Object.sections()[R.At.Section].Data.substr(R.At.Offset);
    char *Slot = &Bytes[Code.data() - Object.bytes().data()];
    Instruction I = decodeInstruction(Slot, LittleEndian);
    std::optional<uint64_t> Value;
    if (IsTrusted(R))
      Value = resolve(R, Local, Target, LittleEndian, I);

    if (I.isWide() && Code.size() >= 2 * SlotBytes) {
      encodeInstruction({.Imm = int32_t(Value.value_or(0) >> 32)},
                        Slot + SlotBytes, LittleEndian);
      I.Imm = Value.value_or(0);
    } else if (I.isAlu()) {
      I.Imm = Value.value_or(0);
    } else if (Value && llvm::isInt<16>(*Value)) {
      I.Offset = *Value;
    } else {
      Value.reset();
    }
    // No instruction has opcode 0.
    encodeInstruction(Value ? I : Instruction(), Slot, LittleEndian);
  }
  return Bytes;
}

} // namespace bpfhunt
