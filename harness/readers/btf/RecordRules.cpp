// The kernel's rules for one type record and the types that it names.

#include "harness/readers/btf/WellFormed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bpfhunt::btf {
namespace {

constexpr size_t MaxNameBytes = 512; // KSYM_NAME_LEN
constexpr uint32_t MaxVlen = 0xffff, MaxTypeId = 0xfffff, MaxIntBits = 128;

class RecordChecker {
public:
  RecordChecker(const Btf &Info, TypeId Id, std::vector<Violation> &Out)
      : Info(Info), Id(Id), T(Info[Id]), Out(Out) {}
  void check();

private:
  bool require(bool Holds, Culprit By, StringRef Rule, TypeId Through = 0);
  void checkHeader();
  void checkName(StringRef Name, StringRef RuleIfEmpty = {});
  void checkInt();
  void checkArray();
  void checkMembers();
  void checkMemberFits(const Entry &Member, uint64_t Bytes);
  void checkEnum();
  void checkPrototype();
  void checkFunction();
  void checkDeclTag();

  const Btf &Info;
  TypeId Id;
  const Type &T;
  std::vector<Violation> &Out;
  /// The entry being checked.
  uint32_t Index = WholeRecord;
};

} // namespace

using enum Culprit;

bool RecordChecker::require(bool Holds, Culprit By, StringRef Rule,
                            TypeId Through) {
  if (Holds)
    return true;
  std::string Detail = Info.describe(Id);
  if (Index != WholeRecord)
    Detail += formatv(", entry {0} '{1}'", Index, T.Entries[Index].Name);
  Detail += ": " + Rule.str();
  if (Through)
    Detail += "; see " + Info.describe(Through);
  Out.push_back({Rule, By, std::move(Detail), Id, Index, Through});
  return false;
}

static bool isIdentifier(StringRef Name) {
  return !llvm::isDigit(Name.front()) && llvm::all_of(Name, [](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '.';
  });
}

/// Whether an INT is a whole number of bytes that the kernel can load.
static bool isRegular(const Type &Int) {
  return !Int.intOffset() && Int.intBits() >= 8 &&
         llvm::isPowerOf2_32(Int.intBits());
}

void RecordChecker::checkName(StringRef Name, StringRef RuleIfEmpty) {
  if (Name.empty())
    require(RuleIfEmpty.empty(), CompilerOrSource, RuleIfEmpty);
  else
    require(Name.size() <= MaxNameBytes && isIdentifier(Name), Kernel,
            "a name is not a C identifier");
}

void RecordChecker::checkHeader() {
  bool HasEntries = T.isRecord() || T.isEnum() ||
                    T.Kind == TypeKind::Prototype ||
                    T.Kind == TypeKind::DataSection;
  require(HasEntries || !T.Vlen, Compiler, "vlen is set where it is unused");
  require(T.Vlen <= MaxVlen, Kernel, "a record has too many entries");
  require(Id != MaxTypeId + 1, Kernel, "there are too many types");

  bool IsTag = T.Kind == TypeKind::DeclTag || T.Kind == TypeKind::TypeTag;
  // Kernels from 6.15 on read the flag of a tag as "any attribute".
  require(!T.KindFlag || T.isRecord() || T.isEnum() ||
              T.Kind == TypeKind::Forward,
          IsTag ? Kernel : Compiler, "kind_flag is set where it is unused");
  if (IsTag)
    require(!T.Name.empty(), Kernel, "a tag is empty");
  if (T.Kind == TypeKind::Array || T.Kind == TypeKind::Forward)
    require(!T.Size, Compiler, "size is set where it is unused");
}

void RecordChecker::checkInt() {
  uint32_t End = T.intOffset() + T.intBits();
  require(End <= MaxIntBits, Kernel, "an INT has more than 128 bits");
  require(llvm::divideCeil(End, 8) <= T.Size, Compiler,
          "an INT has more bits than its size holds");
  require(llvm::is_contained({Unsigned, Signed, Char, Bool}, T.intEncoding()),
          Compiler, "an INT has an unknown encoding");
}

void RecordChecker::checkArray() {
  require(T.Name.empty(), Compiler, "an ARRAY has a name");
  const Type &IndexType = Info.stripped(T.IndexType);
  require(IndexType.Kind == TypeKind::Int && isRegular(IndexType), Compiler,
          "an ARRAY's index type is not an integer", T.IndexType);
  // The innermost array answers for all that hold it.
  const Type &Element = Info.stripped(T.Target);
  if (Element.Kind != TypeKind::Array)
    require(Info.sizeOf(T.Target).has_value(), CompilerOrSource,
            "an ARRAY's element has no size", T.Target);
  require(Element.Kind != TypeKind::Int || isRegular(Element), Kernel,
          "an ARRAY's element is an integer of odd width", T.Target);
  require(Info.sizeOf(Id).value_or(0) <= UINT32_MAX, Kernel,
          "an ARRAY takes 4 GB or more");
}

void RecordChecker::checkMemberFits(const Entry &Member, uint64_t Bytes) {
  const Type &Held = Info.stripped(Member.Type);
  bool IsInt = Held.Kind == TypeKind::Int;
  uint64_t Bits = IsInt ? Held.intOffset() + Held.intBits()
                        : llvm::SaturatingMultiply<uint64_t>(Bytes, 8);
  if (Member.Size) {
    if (!require(IsInt || Held.isEnum(), CompilerOrSource,
                 "a bitfield is not an integer or an enum", Member.Type))
      return;
    // The kernel takes every enum in such a record for an int.
    require(Member.Size <= (IsInt ? Bits : 32), Kernel,
            "a bitfield is wider than its type", Member.Type);
    require(Member.Value % 8 + Member.Size <= MaxIntBits, Kernel,
            "a bitfield spans more than 128 bits");
    Bits = Member.Size;
  } else if (T.KindFlag || !IsInt) {
    require(Member.Value % 8 == 0, CompilerOrSource,
            "a member does not start on a byte");
  }
  uint64_t Room = uint64_t(T.Size) * 8;
  if (!require(Member.Value <= Room && Bits <= Room - Member.Value,
               CompilerOrSource, "a member ends past its record", Member.Type))
    return;

  if (T.KindFlag && IsInt)
    require(isRegular(Held), Kernel,
            "an integer of odd width is beside a bitfield", Member.Type);
  if (T.KindFlag && Held.isEnum() && !Member.Size)
    require(Member.Value + 32 <= Room, Kernel,
            "a narrow enum ends a record with bitfields", Member.Type);
  if (Held.Kind == TypeKind::Float && Bytes)
    require(Member.Value % (std::min<uint64_t>(Bytes, 8) * 8) == 0, Kernel,
            "a FLOAT member is misaligned", Member.Type);
}

void RecordChecker::checkMembers() {
  checkName(T.Name);
  for (Index = 0; Index < T.Entries.size(); ++Index) {
    const Entry &Member = T.Entries[Index];
    checkName(Member.Name);
    if (T.Kind == TypeKind::Union)
      require(!Member.Value, CompilerOrSource,
              "a UNION's member is not at offset 0");
    else if (Index)
      require(T.Entries[Index - 1].Value <= Member.Value, Compiler,
              "a STRUCT's members are not in the order of their offsets");
    if (std::optional<uint64_t> Bytes = Info.sizeOf(Member.Type))
      checkMemberFits(Member, *Bytes);
    else if (Info.stripped(Member.Type).Kind != TypeKind::Array)
      require(false, CompilerOrSource, "a member's type has no size",
              Member.Type);
  }
}

void RecordChecker::checkEnum() {
  checkName(T.Name);
  // An enum that is only declared has size 0.
  require(T.Size <= 8 && llvm::isPowerOf2_32(T.Size), Kernel,
          "an enum's size is not 1, 2, 4 or 8");
  for (Index = 0; Index < T.Entries.size(); ++Index)
    checkName(T.Entries[Index].Name, "an enumerator has no name");
}

void RecordChecker::checkPrototype() {
  require(T.Name.empty(), Compiler, "a FUNC_PROTO has a name");
  require(!T.Target || Info.sizeOf(T.Target), CompilerOrSource,
          "a return type has no size", T.Target);
  for (Index = 0; Index < T.Entries.size(); ++Index) {
    const Entry &Parameter = T.Entries[Index];
    checkName(Parameter.Name);
    bool IsEllipsis = !Parameter.Type && Parameter.Name.empty() &&
                      Index + 1 == T.Entries.size();
    require(IsEllipsis || Info.sizeOf(Parameter.Type), CompilerOrSource,
            "a parameter's type has no size", Parameter.Type);
  }
}

void RecordChecker::checkFunction() {
  checkName(T.Name, "a FUNC has no name");
  require(T.Extra <= Extern, Compiler, "a FUNC has an unknown linkage");
  const Type &Prototype = Info[T.Target];
  if (!require(Prototype.Kind == TypeKind::Prototype, Compiler,
               "a FUNC's type is not a FUNC_PROTO", T.Target))
    return;
  // libbpf names the parameters of an extern.
  if (T.Extra != Extern)
    require(
        llvm::none_of(Prototype.Entries,
                      [](const Entry &P) { return P.Type && P.Name.empty(); }),
        CompilerOrSource, "a FUNC's parameter has no name", T.Target);
}

void RecordChecker::checkDeclTag() {
  const Type &Tagged = Info[T.Target];
  bool IsFunction = Tagged.Kind == TypeKind::Function;
  if (!require(Tagged.isRecord() || IsFunction ||
                   Tagged.Kind == TypeKind::Variable ||
                   Tagged.Kind == TypeKind::Typedef,
               Compiler, "a DECL_TAG is on a kind that takes none", T.Target))
    return;
  const Type &Parts = IsFunction ? Info[Tagged.Target] : Tagged;
  if (IsFunction && Parts.Kind != TypeKind::Prototype)
    return; // The FUNC answers for that.
  require(T.Extra == WholeRecord || T.Extra < Parts.Entries.size(), Compiler,
          "a DECL_TAG is on a member or parameter that does not exist",
          T.Target);
}

void RecordChecker::check() {
  checkHeader();
  if (T.isModifier() || T.Kind == TypeKind::Pointer)
    require(!llvm::is_contained({TypeKind::Function, TypeKind::Variable,
                                 TypeKind::DataSection, TypeKind::DeclTag,
                                 TypeKind::Missing},
                                Info[T.Target].Kind),
            Compiler, "a pointer or modifier refers to no type", T.Target);
  switch (T.Kind) {
  case TypeKind::Int:
    return checkInt();
  case TypeKind::Float:
    require(llvm::is_contained({2u, 4u, 8u, 12u, 16u}, T.Size),
            CompilerOrSource, "a FLOAT has an unknown size");
    return;
  case TypeKind::Pointer:
  case TypeKind::Const:
  case TypeKind::Volatile:
  case TypeKind::Restrict:
    require(T.Name.empty(), Compiler, "a pointer or qualifier has a name");
    return;
  case TypeKind::Typedef:
    return checkName(T.Name, "a TYPEDEF has no name");
  case TypeKind::Forward:
    return checkName(T.Name, "a FWD has no name");
  case TypeKind::Array:
    return checkArray();
  case TypeKind::Struct:
  case TypeKind::Union:
    return checkMembers();
  case TypeKind::Enum:
  case TypeKind::Enum64:
    return checkEnum();
  case TypeKind::Prototype:
    return checkPrototype();
  case TypeKind::Function:
    return checkFunction();
  case TypeKind::Variable:
    checkName(T.Name, "a VAR has no name");
    require(T.Extra <= Extern, Compiler, "a VAR has an unknown linkage");
    // libbpf gives an extern in .ksyms the type int.
    require(T.Extra == Extern || Info.sizeOf(T.Target) ||
                Info.stripped(T.Target).Kind == TypeKind::Array,
            CompilerOrSource, "a VAR's type has no size", T.Target);
    return;
  case TypeKind::DeclTag:
    return checkDeclTag();
  default:
    return;
  }
}

void checkTypeRecords(const Btf &Info, std::vector<Violation> &Out) {
  for (TypeId Id = 1; Id < Info.Types.size(); ++Id)
    RecordChecker(Info, Id, Out).check();
}

} // namespace bpfhunt::btf
