#include "harness/machines/loader/Relocate.h"

namespace bpfhunt {

using btf::Access;
using btf::Btf;
using btf::CoreKind;
using btf::TypeKind;
using Ending = Relocated::Ending;

/// BPF_CORE_SPEC_MAX_LEN, and how deep two types are compared.
constexpr size_t MaxSteps = 64, MaxDepth = 32;

/// \p Name without its ___flavor.
static StringRef essenceOf(StringRef Name) {
  for (size_t At = Name.size(); At-- > 1;)
    if (Name.substr(At).starts_with("___") && Name[At - 1] != '_' &&
        At + 3 < Name.size() && Name[At + 3] != '_')
      return Name.take_front(At);
  return Name;
}

static bool isSameKind(const btf::Type &A, const btf::Type &B) {
  return A.Kind == B.Kind || (A.isEnum() && B.isEnum());
}

static bool areCompatible(const Btf &Local, btf::TypeId From, const Btf &Target,
                          btf::TypeId To, size_t Depth = 0) {
  const btf::Type &A = Local.stripped(From), &B = Target.stripped(To);
  if (!isSameKind(A, B) || A.Kind == TypeKind::Float || Depth == MaxDepth)
    return false;
  auto Deeper = [&](btf::TypeId X, btf::TypeId Y) {
    return areCompatible(Local, X, Target, Y, Depth + 1);
  };
  if (A.Kind == TypeKind::Prototype &&
      !llvm::equal(A.Entries, B.Entries,
                   [&](auto &X, auto &Y) { return Deeper(X.Type, Y.Type); }))
    return false;
  return !llvm::is_contained(
             {TypeKind::Pointer, TypeKind::Array, TypeKind::Prototype},
             A.Kind) ||
         Deeper(A.Target, B.Target);
}

static bool areCompatibleFields(const Btf &Local, btf::TypeId From,
                                const Btf &Target, btf::TypeId To) {
  const btf::Type &A = Local.stripped(From), &B = Target.stripped(To);
  if (A.Kind == TypeKind::Array && B.Kind == TypeKind::Array)
    return Local.sizeOf(From) &&
           areCompatibleFields(Local, A.Target, Target, B.Target);
  if (A.isEnum() || A.Kind == TypeKind::Forward)
    return isSameKind(A, B) && (A.Name.empty() || B.Name.empty() ||
                                essenceOf(A.Name) == essenceOf(B.Name));
  return A.Kind == B.Kind || (A.isRecord() && B.isRecord());
}

/// Whether element \p Index exists in the array that \p Path has arrived at.
/// Only a flexible array, which is the last member, has any element.
static bool hasElement(const Btf &Info, const Access &Path, int32_t Index) {
  const btf::Type &Array = Info.stripped(Path.Type);
  bool IsFlexible = !Array.Extra && Path.Last &&
                    Path.Last == &Info[Path.Steps.back().Record].Entries.back();
  return Array.Kind == TypeKind::Array &&
         (IsFlexible || uint32_t(Index) < Array.Extra);
}

/// Why libbpf will not follow \p Path in its own BTF; empty if it will.
static StringRef faultOf(const Btf &Info, const Access &Path, CoreKind Kind) {
  Access Again{.Root = Path.Root, .Type = Path.Root};
  for (Access::Step Step : Path.Steps) {
    if (Step.Index < 0)
      return "has a negative index";
    if (Step.Record)
      Again.enterMember(Info, Step.Index);
    else if (Again.Steps.empty())
      Again.enterElement(Info, Path.Root, Step.Index);
    else if (hasElement(Info, Again, Step.Index))
      Again.enterElement(Info, Info.stripped(Again.Type).Target, Step.Index);
    else
      return "has an index beyond its array";
  }
  if (Path.Steps.size() > MaxSteps)
    return "has too many steps";
  if (Info[Path.Root].Name.empty())
    return "has a root without a name";
  if (!Path.Steps.empty() && !Path.Last && Kind > CoreKind::FieldExists)
    return "asks for the sign or the shifts of an array's element";
  return "";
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
  To.enterElement(Target, To.Root, From.Steps.front().Index);
  for (Access::Step Step : llvm::drop_begin(From.Steps)) {
    if (!Step.Record) {
      if (!hasElement(Target, To, Step.Index))
        return false;
      To.enterElement(Target, Target.stripped(To.Type).Target, Step.Index);
    } else if (const btf::Entry &Member =
                   Local[Step.Record].Entries[Step.Index];
               !Member.Name.empty() &&
               !(enterNamed(Target, To, Member.Name, Budget) &&
                 areCompatibleFields(Local, Member.Type, Target, To.Type))) {
      return false;
    }
  }
  return true;
}

/// What \p From refers to in the type \p Root of the target, if anything.
static std::optional<Access> translate(const Btf &Local, const Access &From,
                                       CoreKind Kind, const Btf &Target,
                                       btf::TypeId Root) {
  Access To{.Root = Root, .Type = Root};
  if (btf::isAboutEnumerator(Kind)) {
    const btf::Type &Enum = Target.stripped(Root);
    for (const btf::Entry &Enumerator : Enum.Entries)
      if (Enum.isEnum() && !To.Last &&
          essenceOf(Enumerator.Name) == essenceOf(From.Last->Name))
        To.Last = &Enumerator;
    return To.Last ? std::optional(To) : std::nullopt;
  }
  bool Matches = btf::isAboutField(Kind)
                     ? followField(Local, From, Target, To)
                     : areCompatible(Local, From.Root, Target, Root);
  return Matches ? std::optional(To) : std::nullopt;
}

/// libbpf reads the value of a 32-bit enumerator with its sign.
static std::optional<uint64_t> loaderValueOf(const Btf &Info, const Access &A,
                                             CoreKind Kind, bool LittleEndian) {
  std::optional<uint64_t> Value = valueOf(Info, A, Kind, LittleEndian);
  if (Kind == CoreKind::EnumeratorValue &&
      Info.stripped(A.Root).Kind == TypeKind::Enum)
    return llvm::SignExtend64<32>(*Value);
  return Value;
}

/// Gives the load or store \p I the size of its field on the target.
static Relocated resize(Instruction &I, const btf::Type &Old, uint64_t OldSize,
                        const btf::Type &New, uint64_t NewSize) {
  if (OldSize == NewSize)
    return {};
  if (Old.Kind != TypeKind::Int || New.Kind != TypeKind::Int ||
      Old.isSigned() || New.isSigned())
    return {Ending::Poisoned};
  if (I.accessBytes() != OldSize || NewSize > 8)
    return {Ending::Refused, "is on an access of a part of a field that grows "
                             "or shrinks"};
  // These would break what the optimizer may assume.
  if (I.kind() != bpf::Ldx || I.mode() != bpf::Mem || NewSize > OldSize)
    return {Ending::Incomparable, "resizes a store, or widens a load"};
  I.Opcode = bpf::Ldx | bpf::Mem |
             (NewSize == 1   ? bpf::Byte
              : NewSize == 2 ? bpf::Half
                             : bpf::Word);
  return {};
}

static Relocated patch(llvm::MutableArrayRef<Instruction> Slots,
                       std::optional<uint64_t> Old, uint64_t New) {
  Instruction &I = Slots[0];
  if (I.isWide() && Slots.size() < 2)
    return {Ending::Refused, "is on no instruction"};
  uint64_t Held = I.isWide()  ? llvm::Make_64(Slots[1].Imm, I.Imm)
                  : I.isAlu() ? I.Imm
                              : I.Offset;
  if (Old && Held != Old)
    return {Ending::Refused, "holds another value than libbpf works out"};
  if (I.isWide())
    Slots[1].Imm = New >> 32;
  if (I.isWide() || I.isAlu())
    I.Imm = New;
  else if (New > INT16_MAX)
    return {Ending::Refused, "moves a load or store beyond its reach"};
  else
    I.Offset = New;
  return {};
}

Relocated relocate(const btf::CoreRecord &R, const Btf &Local,
                   const Btf &Target, bool LittleEndian,
                   llvm::MutableArrayRef<Instruction> Slots) {
  Expected<Access> From = followAccess(Local, R);
  if (!From)
    return {Ending::Refused, toString(From.takeError())};
  if (R.Kind == CoreKind::LocalTypeId)
    return {Ending::Incomparable, "is a local type id"};
  if (StringRef Fault = faultOf(Local, *From, R.Kind); !Fault.empty())
    return {Ending::Refused, Fault.str()};
  if (R.Kind == CoreKind::TypeMatches)
    return {Ending::Incomparable, "asks whether a type matches"};
  // libbpf drops such a member from the path, and gives the record's offset.
  if (From->Last && From->Last->Name.empty())
    return {Ending::Incomparable, "ends at a nameless member"};
  std::optional<uint64_t> Old =
      loaderValueOf(Local, *From, R.Kind, LittleEndian);

  std::optional<Access> To;
  std::optional<uint64_t> New;
  for (auto [Id, Candidate] : llvm::enumerate(Target.Types)) {
    if (!isSameKind(Local[R.Root], Candidate) ||
        essenceOf(Candidate.Name) != essenceOf(Local[R.Root].Name))
      continue;
    std::optional<Access> Next = translate(Local, *From, R.Kind, Target, Id);
    if (!Next)
      continue;
    std::optional<uint64_t> Value =
        loaderValueOf(Target, *Next, R.Kind, LittleEndian);
    if (!Value)
      Old.reset();
    else if (To && (To->BitOffset != Next->BitOffset || New != Value))
      return {Ending::Refused, "fits two of the target's types, which differ"};
    if (!To)
      To = Next, New = Value;
  }
  if (!Old)
    return {Ending::Refused, "is about a type or a bitfield without a size"};
  // What the target lacks does not exist, and as a type it has size and id 0.
  if (!To && R.Kind != CoreKind::FieldExists &&
      (btf::isAboutField(R.Kind) || R.Kind == CoreKind::EnumeratorValue))
    return {Ending::Poisoned};

  // The compiler may choose another unit for a bitfield, and ids change in
  // linking, so libbpf does not check those values.
  bool IsChosen =
      From->bitfieldWidth() && btf::isAboutField(R.Kind) &&
      !llvm::is_contained({CoreKind::FieldExists, CoreKind::FieldSigned,
                           CoreKind::FieldRightShift},
                          R.Kind);
  bool IsAccess = !Slots[0].isAlu() && !Slots[0].isWide();
  Relocated Result =
      patch(Slots, IsChosen || btf::isTypeId(R.Kind) ? std::nullopt : Old,
            New.value_or(0));
  if (Result.End != Ending::Patched || R.Kind != CoreKind::FieldOffset)
    return Result;
  if (bool(From->bitfieldWidth()) != bool(To->bitfieldWidth()))
    return {Ending::Incomparable, "is about a bitfield on one side only"};
  btf::TypeId OldField = Local.innermost(From->Type);
  btf::TypeId NewField = Target.innermost(To->Type);
  uint64_t OldSize = Local.sizeOf(OldField).value_or(0);
  uint64_t NewSize = Target.sizeOf(NewField).value_or(0);
  if (From->bitfieldWidth())
    return {};
  if (IsAccess)
    return resize(Slots[0], Local[OldField], OldSize, Target[NewField],
                  NewSize);
  if (OldSize != NewSize && !Local[OldField].isRecord())
    return {Ending::Incomparable,
            "is the address of a field that changes size"};
  return {};
}

} // namespace bpfhunt
