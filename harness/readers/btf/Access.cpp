#include "harness/readers/btf/Access.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::btf {

char StrayAccess::ID;

StringRef nameOf(CoreKind K) {
  static constexpr StringRef Names[] = {
      "field offset",     "field size",           "field existence",
      "field signedness", "left shift",           "right shift",
      "local type id",    "target type id",       "type existence",
      "type size",        "enumerator existence", "enumerator value",
      "type match"};
  return K <= CoreKind::TypeMatches ? Names[uint32_t(K)] : "unknown kind";
}

void Access::enterMember(const Btf &Info, uint32_t Index) {
  Steps.push_back({Info.strip(Type), int32_t(Index)});
  Last = &Info.stripped(Type).Entries[Index];
  Type = Last->Type;
  BitOffset += Last->Value;
}

void Access::enterElement(const Btf &Info, TypeId Element, int32_t Index) {
  Steps.push_back({0, Index});
  Last = nullptr;
  Type = Element;
  BitOffset += Info.sizeOf(Element).value_or(0) * Index * 8;
}

std::string Access::print(const Btf &Info) const {
  std::string Text = Info[Root].Name.str();
  if (Text.empty())
    Text = Info.describe(Root);
  if (Steps.empty() && Last)
    return Text + "::" + Last->Name.str();
  for (const Step &S : Steps) {
    if (S.Record) {
      StringRef Name = Info[S.Record].Entries[S.Index].Name;
      Text += "." + (Name.empty() ? "(anonymous)" : Name.str());
    } else if (S.Index || &S != Steps.begin()) {
      Text += formatv("[{0}]", S.Index);
    }
  }
  return Text;
}

static Error followField(const Btf &Info, ArrayRef<int32_t> Indices,
                         Access &A) {
  A.enterElement(Info, A.Root, Indices.front());
  for (int32_t Index : Indices.drop_front()) {
    const Type &T = Info.stripped(A.Type);
    if (T.Kind == TypeKind::Array)
      A.enterElement(Info, T.Target, Index);
    else if (T.Kind == TypeKind::Forward)
      return makeError("goes into a record that is only a FWD");
    else if (!T.isRecord())
      return llvm::make_error<StrayAccess>(
          "goes into a type that has no parts");
    else if (uint32_t(Index) >= T.Entries.size())
      return llvm::make_error<StrayAccess>(
          "names a member that does not exist");
    else
      A.enterMember(Info, Index);
  }
  return Error::success();
}

Expected<Access> followAccess(const Btf &Info, const CoreRecord &R) {
  if (R.Kind > CoreKind::TypeMatches)
    return makeError("is of an unknown kind");
  if (!R.Root || Info[R.Root].Kind == TypeKind::Missing)
    return makeError("has no root type");

  SmallVector<int32_t> Indices;
  for (StringRef Digits : llvm::split(R.Access, ':')) {
    int64_t Index;
    if (Digits.getAsInteger(10, Index))
      return makeError("has a malformed access string");
    // LLVM prints a negative index as unsigned, and libbpf scans it as an int.
    Indices.push_back(int32_t(Index));
  }

  Access A;
  A.Root = A.Type = R.Root;
  if (isAboutField(R.Kind)) {
    if (Error E = followField(Info, Indices, A))
      return E;
  } else if (isAboutEnumerator(R.Kind)) {
    const Type &Enum = Info.stripped(R.Root);
    if (!Enum.isEnum() || Indices.size() != 1 ||
        uint32_t(Indices[0]) >= Enum.Entries.size())
      return makeError("names an enumerator that does not exist");
    A.Last = &Enum.Entries[Indices[0]];
  } else if (R.Access != "0") {
    return makeError("has a malformed access string");
  }
  return A;
}

static std::optional<uint64_t> valueOfField(const Btf &Info, const Access &A,
                                            CoreKind K, bool LittleEndian) {
  std::optional<uint64_t> Size = Info.sizeOf(A.Type);
  uint64_t Offset = A.byteOffset();
  uint64_t Width = A.bitfieldWidth();
  if (K == CoreKind::FieldOffset && !Width)
    return Offset;
  if (!Size || (Width && !*Size))
    return std::nullopt;
  // A bitfield is read through the smallest aligned unit that holds it.
  while (Width) {
    Offset = A.byteOffset() / *Size * *Size;
    if (A.BitOffset - Offset * 8 + Width <= *Size * 8)
      break;
    if (*Size >= 8)
      return std::nullopt;
    *Size *= 2;
  }
  if (!Width)
    Width = *Size * 8;
  uint64_t InUnit = A.BitOffset - Offset * 8;
  switch (K) {
  case CoreKind::FieldOffset:
    return Offset;
  case CoreKind::FieldSize:
    return Size;
  case CoreKind::FieldLeftShift:
    return LittleEndian ? 64 - InUnit - Width : (8 - *Size) * 8 + InUnit;
  default:
    return 64 - Width;
  }
}

std::optional<uint64_t> valueOf(const Btf &Info, const Access &A, CoreKind K,
                                bool LittleEndian) {
  switch (K) {
  case CoreKind::FieldExists:
  case CoreKind::TypeExists:
  case CoreKind::TypeMatches:
  case CoreKind::EnumeratorExists:
    return 1;
  case CoreKind::LocalTypeId:
  case CoreKind::TargetTypeId:
    return A.Root;
  case CoreKind::TypeSize:
    return Info.sizeOf(A.Root);
  case CoreKind::EnumeratorValue:
    return A.Last->Value;
  case CoreKind::FieldSigned:
    return Info.stripped(A.Type).isSigned();
  default:
    return valueOfField(Info, A, K, LittleEndian);
  }
}

} // namespace bpfhunt::btf
